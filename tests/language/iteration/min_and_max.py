def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Box:
    def __init__(self, size):
        self.size = size

    def __lt__(self, other):
        return self.size < getattr(other, "size", other)

    def __gt__(self, other):
        return self.size > getattr(other, "size", other)

    def __iter__(self):
        yield from range(self.size)

    def __repr__(self):
        return f"Box({self.size})"


for choose in (min, max):
    print(choose(1, 1.0), choose(2, 1, 3), choose("b", "a"), choose([2.5, 1, 3]))
    print(choose(n % 5 for n in range(3, 9)), choose(["bb", "a", "cc", "d"], key=len))
    print(choose(1, -2, key=abs), choose([], default=None), choose((), key=len, default=0))
    print(choose([3, 4, Box(5), Box(1), 2]), choose(2, 3, Box(9)), choose(Box(3)))
    print(choose(float("nan"), 1), choose(1, float("nan")), choose(enumerate(range(40000))))
show(
    lambda: min(),
    lambda: max([]),
    lambda: min(n for n in ()),
    lambda: max([], key=len),
    lambda: max(1),
    lambda: max(1, "a"),
    lambda: min([1, None]),
    lambda: min(1, 2, default=0),
    lambda: max([1], colour=1),
)
