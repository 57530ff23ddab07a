def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def lazy(items):
    yield from items


class Letters:
    def __iter__(self):
        return iter("ab")


for wrap in (list, lazy):
    print(list(zip(wrap("abc"))), list(zip(wrap("abc"), range(2))))
    print(list(zip("abc", wrap("de"), Letters())))
    for lengths in ((2, 2), (2, 1), (1, 2), (2, 2, 1), (1, 1, 2)):
        try:
            print(list(zip(*[wrap(range(n)) for n in lengths], strict=True)))
        except ValueError as error:
            print(error)
    shared = iter(wrap(range(7)))
    print(list(zip(shared, shared)), list(shared))
show(
    lambda: list(zip()),
    lambda: zip([], 1),
    lambda: isinstance(zip(lazy("")), zip),
)
