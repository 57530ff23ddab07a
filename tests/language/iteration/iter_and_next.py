def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Countdown:
    def __init__(self, left):
        self.left = left

    def __iter__(self):
        return self

    def __next__(self):
        if not self.left:
            raise StopIteration
        self.left -= 1
        return self.left


show(
    lambda: list(iter([3, 2, 1, 0].pop, 2)),
    lambda: type(iter(int, 1)).__name__,
    lambda: list(iter(Countdown(3).__next__, 9)),
    lambda: iter(1, 2),
    lambda: iter(1),
    lambda: next([]),
    lambda: next(iter(())),
    lambda: next(iter(()), "default"),
    lambda: next(Countdown(0), "default"),
    lambda: next(Countdown(2)),
    lambda: next((n for n in ()), None),
    lambda: len(5),
    lambda: len("abc"),
)
