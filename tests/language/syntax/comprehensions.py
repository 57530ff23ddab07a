x = "outer"
print([x for x in range(3)], x, {x % 2 for x in range(5)}, {x: y for x, y in ("ab", "cd")})
print([(a, b) for a in range(4) if a if a != 2 for b in range(a)], [[x for x in x] for x in ["ab"]])
print([f() for f in [lambda: x for x in range(3)]])
runs = [[lambda: y for y in (n,)] for n in range(3)]
print([run[0]() for run in runs])


class Table:
    x = "class"
    size = 2
    rows = [(x, n) for n in range(size)]
    lazy = list(x for _ in range(size))


def local(x):
    squares = [x * x for x in range(x)]
    return x, squares, sorted(locals())


print(Table.rows, Table.lazy, local(3))
lazy = (print("item", n) for n in (print("iterable") or [1]))
print("made", lazy.__name__)
list(lazy)

# ruff: noqa: C400
