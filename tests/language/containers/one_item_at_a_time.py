seen = []
seen.extend(item for item in [1, 2, 1, 3, 2] if item not in seen)
sizes = set()
sizes.update(len(sizes) for _ in range(4))
table = {}
table.update((len(table), None) for _ in range(3))
print(seen, sizes, table)
