class Box:
    pass


def shuffle():
    a, b, c, d = 1, 2, 3, 4
    a, b = b, a
    a, b, c, d = d, c, b, a
    e, e = 5, 6
    items = [0, 1, 2]
    index = 0
    index, items[index] = 2, "x"
    items[0], items[1], index = items[1], items[0], None
    return a, b, c, d, e, items


print(shuffle())
box = Box()
box.value = [1]
box.value += [2]
box.value[0] -= 5
box.value[1:] *= 2
count: int = 3
never: undefined_name
print(box.value, count)
del box.value[0], (count, [box.value])
print(vars(box), "count" in globals(), "never" in globals())

# ruff: noqa: F821, PLW0128
