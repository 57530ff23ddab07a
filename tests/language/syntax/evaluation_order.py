def seen(value):
    print(value, end=" ")
    return value


table = {}
seen(table)[seen("key")] = seen("value")
seen(table)[seen("key")] += seen("!")
print({seen(1): seen(2), **seen({3: 4}), seen(5): seen(6)})
print(seen(max)(seen(1), *seen([2]), key=seen(abs)))
print({seen(key): seen(-key) for key in (1, 2)})
first = table[first] = seen("chained")
print(table)
