from copy import copy
from functools import Placeholder, partial, partialmethod


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def collect(*arguments, **keywords):
    return arguments, keywords


class Tagged(partial):
    pass


class Cell:
    def describe(self, *arguments, **keywords):
        return type(self).__name__, arguments, keywords

    alive = partialmethod(describe, True, age=1)
    older = partialmethod(alive, age=2)
    static = partialmethod(staticmethod(collect), 1)
    plain = partialmethod(isinstance, object)


bound = partial(collect, 1, key=2)
named = partial(int, base=2)
named.__name__ = "binary"
show(
    lambda: bound(3, other=4, key=5),
    lambda: (bound.func is collect, bound.args, bound.keywords),
    lambda: partial(bound, 2).args,
    lambda: (named("11"), named.__name__, named, copy(named).__name__),
    lambda: Tagged(max, 1),
    lambda: partial(collect, Placeholder, 2)(1, 3),
    lambda: partial(partial(collect, Placeholder, 2), 1).args,
    lambda: partial(collect, Placeholder, 2)(),
    lambda: partial(collect, Placeholder),
    lambda: partial(collect, key=Placeholder),
    lambda: partial(1),
    lambda: partial(),
    lambda: (Cell().alive(0), Cell.alive(Cell()), Cell().older(), Cell().static(2), Cell().plain()),
    lambda: partialmethod(1),
)
