from itertools import batched, pairwise, zip_longest


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


show(
    lambda: list(batched("abcde", 2)),
    lambda: list(batched((n for n in range(4)), n=2, strict=True)),
    lambda: list(batched("abc", 2, strict=True)),
    lambda: batched("a", 0),
    lambda: (list(pairwise("abc")), list(pairwise("a"))),
    lambda: list(zip_longest("abc", range(1), fillvalue="-")),
    lambda: list(zip_longest((n for n in range(1)), "abc", "")),
    lambda: list(zip_longest()),
    lambda: zip_longest(1),
)
