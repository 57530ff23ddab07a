from functools import reduce


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


show(
    lambda: reduce(max, [1, 3, 2]),
    lambda: reduce(lambda a, b: a + b, (c for c in "bc"), "a"),
    lambda: reduce(max, [], initial=None),
    lambda: reduce(None, [1]),
    lambda: reduce(max, []),
    lambda: reduce(max, 1),
)
