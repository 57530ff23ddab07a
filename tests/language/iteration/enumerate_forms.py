def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Letters:
    def __getitem__(self, index):
        return "ab"[index]


class Numbered(enumerate):
    pass


show(
    lambda: list(enumerate("ab")),
    lambda: list(enumerate((c for c in "ab"), start=-1)),
    lambda: list(enumerate(Letters(), True)),
    lambda: list(enumerate("abc", 2**62 - 2)),
    lambda: list(enumerate(iterable="ab", start=10**20)),
    lambda: [type(enumerate(source)) for source in ("", Letters(), (c for c in ""))],
    lambda: list(Numbered("ab")),
    lambda: list(Numbered(Letters())),
    lambda: enumerate(1),
    lambda: enumerate("a", 1.5),
    lambda: enumerate[int],
)
