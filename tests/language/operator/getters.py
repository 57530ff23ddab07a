from operator import attrgetter, itemgetter, methodcaller


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Row:
    size = 3

    @property
    def inner(self):
        return self

    def __getitem__(self, key):
        return key * 2

    def scale(self, factor, offset=0):
        return self.size * factor + offset


show(
    lambda: (itemgetter(1)("ab"), itemgetter(1, 0)("ab"), itemgetter(1)(Row()), itemgetter(1, 2)(Row())),
    lambda: itemgetter("a", "b")({"a": 1}),
    lambda: itemgetter(),
    lambda: (attrgetter("size")(Row()), attrgetter("inner.size.real")(Row())),
    lambda: attrgetter("size", "inner.inner.size")(Row()),
    lambda: attrgetter("real.nothing")(1),
    lambda: attrgetter(1),
    lambda: (methodcaller("upper")("a"), methodcaller("scale", 2, offset=1)(Row())),
    lambda: methodcaller(1),
    lambda: methodcaller(),
    lambda: (itemgetter(1, "a"), attrgetter("a.b"), methodcaller("f", 1, key="v")),
)
