bounds = (None, -7, -2, 0, 1, 4, 7)
for step in (None, 2, 3, -1, -2):
    line = []
    for start in bounds:
        for stop in bounds:
            part = slice(start, stop, step)
            deleted, replaced = list("abcde"), list("abcde")
            del deleted[part]
            replaced[part] = "XY" if step is None else "".join(replaced[part]).upper()
            line.append("".join(deleted) + "/" + "".join(replaced))
    print(*line)
items = [1, 2, 3]
items[1:2] = items
items[::-1] = (item * 2 for item in items)
print(items)


class Muted(list):
    def __iter__(self):
        return iter(())


own = Muted([1, 2, 3])
own[::-1] = own
own[1:] = own
print(own)
