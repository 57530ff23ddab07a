items = [3, 1, 2]
items.append(4)
items.insert(-100, 0)
items.insert(100, 5)
print(items, items.pop(), items.pop(1), items.index(2), items.count(4))
items.remove(1)
items.reverse()
print(items, items.copy() == items, list(reversed(items)), items + [9], 2 * items, items * -1)
items *= 2
items += "ab"
items.extend(items)
print(items, items.index(2, 2), items.index("a", -3, 100))
items.clear()
print(items, list("abc"), list(range(3)), list({1: 2}))
