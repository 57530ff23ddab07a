def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Metres:
    def __radd__(self, other):
        return other + 0.5


for items in (
    [],
    [0.1] * 10,
    [1, True, 2.5, 3],
    [1e100, 1.0, -1e100, 1],
    [1, 1e100, 1.0, -1e100],
    [2**62, 2**62, 2**62, -1],
    [10**30, 0.1, 1e100, 1.0, -1e100],
    [1e308, 1e308, -1e308],
    [0.5, 10**20],
    [Metres(), *[0.1] * 10],
    [0.1j] * 10 + [0.1] * 10,
):
    print(sum(items), sum(item for item in items))
show(
    lambda: sum([-0.0], -0.0),
    lambda: sum([[1], [2]], []),  # noqa: RUF017
    lambda: sum([1, 2], start=0.5),
    lambda: sum([], True),
    lambda: sum(range(100000)),
    lambda: sum(index for index, _ in enumerate(range(30000))),
    lambda: sum([0.5, 10**400]),
    lambda: sum(["a"]),
    lambda: sum([], ""),
    lambda: sum([], b""),
    lambda: sum([], bytearray()),
    lambda: sum(1),
)
