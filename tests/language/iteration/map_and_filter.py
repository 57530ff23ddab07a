def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def stop_at_two(number):
    if number == 2:
        raise StopIteration
    return number


class Odd:
    def __init__(self, number):
        self.number = number

    def __bool__(self):
        return self.number % 2 == 1


inverses = map(lambda n: 1 / n, [1, 0, 2])  # noqa: C417
show(
    lambda: next(inverses),
    lambda: next(inverses),
    lambda: next(inverses),
    lambda: list(map(pow, [2, 3], (n for n in (3, 2, 1)))),
    lambda: list(map(pow, [2, 3], [1], strict=True)),
    lambda: list(map(stop_at_two, range(5))),
    lambda: map(str),
    lambda: map(str, 1),
    lambda: next(map(None, [1])),
    lambda: list(filter(None, [0, 1, "", "a", None])),
    lambda: [odd.number for odd in filter(bool, map(Odd, range(4)))],
    lambda: list(filter(str.isupper, "aBcD")),
    lambda: (type(map(str, "")), type(filter(None, ""))),
    lambda: hasattr(map(str, ""), "send"),
)
