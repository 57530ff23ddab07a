table = {1: "a", 2: "b", 3: []}
keys, values, items = table.keys(), table.values(), table.items()
table[4] = "d"
print(keys, values, items, len(keys), 4 in keys, "d" in values, (3, []) in items, 1 in items)
print(keys & [1, 9], [9] | keys, keys - {1}, {1, 9} - keys, keys ^ {1, 9}, keys.isdisjoint([7]))
print(keys == {1, 2, 3, 4}, {1} < keys, items ^ {3: [], 1: "a", 2: "b"}.items(), items & {(1, "a")})
proxy = keys.mapping
print(repr(proxy), proxy, proxy[1], proxy.get(9), len(proxy), proxy == table, list(proxy.items()))
for attempt in (
    lambda: hash(keys),
    lambda: type(proxy)([]),
    lambda: proxy.__ior__({}),
    lambda: proxy[9],
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
