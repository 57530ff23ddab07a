first, *rest = "abc"
*start, last = range(3)
a, *middle, (b, [c, *d]) = 1, 2, 3, (4, iter([5]))
[] = ()
print(first, rest, start, last, a, middle, b, c, d)
for head, *tail in (text for text in ("ab", "c")):
    print(head, tail)
x, *y = (n for n in range(3))
print(x, y, [*"ab", 1, *(n for n in y)], (*y, *y), {*y, 0}, {**{1: 2}, 1: 3, **{4: 5}})
for source in ["a, *b, c = [1]", "a, *b = 1", "[*1]", "{*1}", "{**1}", "a, b = 1, 2, 3"]:
    try:
        exec(source)
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)

# ruff: noqa: PIE800
