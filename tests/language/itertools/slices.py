from itertools import count, islice, permutations


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


for bounds in ((0,), (3,), (None,), (2, 5), (2, None), (1, 8, 3), (5, 2), (None, None, 4), (20, 30)):
    for source in (iter(range(10)), (n for n in range(10))):
        print(list(islice(source, *bounds)), next(source, None))
show(
    lambda: next(islice(count(), 5000, None)),
    lambda: next(islice(permutations(range(8)), 30000, None)),
    lambda: islice("a", -1),
    lambda: islice("a", 1.5),
    lambda: islice("a", -1, 2),
    lambda: islice("a", 0, 2, 0),
    lambda: islice("a", 10**30),
)
