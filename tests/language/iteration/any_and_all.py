def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Loud:
    def __init__(self, truth):
        self.truth = truth

    def __bool__(self):
        print("asked", self.truth)
        return self.truth


items = iter([0, 1, 2])
show(
    lambda: (any([]), all([]), any([0, "", 3]), all([1, []])),
    lambda: (any(items), list(items)),
    lambda: any([0, Loud(False), Loud(True), Loud(False)]),
    lambda: all([1, Loud(True), Loud(False), Loud(True)]),
    lambda: (any(n > 2 for n in range(5)), all(n > 2 for n in range(5))),
    lambda: all(zip(range(50000))),
    lambda: any(1),
)
