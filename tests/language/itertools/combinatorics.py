from itertools import combinations, combinations_with_replacement, permutations, product


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


for choose in (permutations, combinations, combinations_with_replacement):
    for pool in ("", "a", "abcd"):
        for size in (0, 1, 2, 3, 5):
            print(["".join(chosen) for chosen in choose(pool, size)])
show(
    lambda: list(permutations(n for n in range(3))),
    lambda: len(set(permutations(range(40), 2))),
    lambda: list(product("ab", range(2))),
    lambda: list(product((n for n in range(2)), iter("a"), repeat=2)),
    lambda: (list(product()), list(product("a", "")), list(product("ab", repeat=0))),
    lambda: product("a", repeat=-1),
    lambda: product(1),
    lambda: permutations("a", -1),
    lambda: permutations("a", 1.5),
    lambda: list(combinations(iterable="ab", r=3)),
)
