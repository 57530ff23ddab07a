from itertools import accumulate, compress, dropwhile, filterfalse, starmap, takewhile


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


totals = accumulate([1, "a", 2])
show(
    lambda: list(accumulate([1, 2, 3])),
    lambda: list(accumulate([1, 3, 2], max)),
    lambda: (list(accumulate([])), list(accumulate([1], initial=5))),
    lambda: next(totals),
    lambda: next(totals),
    lambda: next(totals),
    lambda: list(compress("abcd", [1, 0, 1])),
    lambda: list(dropwhile(lambda n: n < 2, [0, 1, 2, 0])),
    lambda: list(takewhile(lambda n: n < 2, [0, 1, 2, 0])),
    lambda: (list(filterfalse(None, [0, 1, ""])), list(filterfalse(str.isupper, "aB"))),
    lambda: list(starmap(pow, [(2, 3), [3, 2]])),
    lambda: list(starmap(pow, [1])),
    lambda: type(takewhile(bool, "")),
)
