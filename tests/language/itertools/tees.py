from copy import copy
from itertools import tee


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


first, second = tee(n for n in range(4))
show(
    lambda: (next(first), next(first), next(second)),
    lambda: list(tee(first, 1)[0]),
    lambda: list(copy(second)),
    lambda: (list(first), list(second)),
    lambda: tee("a", 0),
    lambda: tee("a", -1),
    lambda: type(first),
)
