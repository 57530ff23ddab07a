from itertools import count, cycle, islice, repeat


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


show(
    lambda: list(islice(count(), 3)),
    lambda: list(islice(count(2**62 - 2), 4)),
    lambda: list(islice(count(1, 0.5), 3)),
    lambda: list(islice(count(1j, step=2), 2)),
    lambda: (count(), count(1, 2), count(1.5), count(1, 1.0)),
    lambda: count("a"),
    lambda: list(islice(cycle("ab"), 5)),
    lambda: list(islice(cycle(n for n in range(2)), 5)),
    lambda: list(cycle([])),
    lambda: (list(repeat(1, 2)), list(repeat(1, times=-1))),
    lambda: (repeat("a"), repeat("a", 2)),
    lambda: repeat(1, None),
)
