def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Squares:
    def __len__(self):
        return 3

    def __getitem__(self, index):
        return index * index


class Own:
    def __reversed__(self):
        return iter("own")


class Refuses(Squares):
    __reversed__ = None


show(
    lambda: [list(reversed(items)) for items in ([1, 2], (1, 2), "aé😀", b"ab", bytearray(b"ab"), range(3))],
    lambda: list(reversed({"a": 1, "b": 2})),
    lambda: (list(reversed(Squares())), type(reversed(Squares()))),
    lambda: list(reversed(Own())),
    lambda: reversed("aé").__length_hint__(),
    lambda: reversed(Refuses()),
    lambda: reversed({1}),
    lambda: reversed(n for n in ()),
)
