items = [3, 1, 2] * 3
items[1:4] = range(6)
items.sort(key=lambda item: -item)
table = {str(item): [item] for item in items}
table.update(a=1, b=2)
del table["3"]
seen = {*items, *"abc"} - {"a", "b", "c"}
seen |= {(1, 2.5)}
first, *rest = zip(items, table, strict=False)
print(items, table, len(seen), first, rest[-1])
