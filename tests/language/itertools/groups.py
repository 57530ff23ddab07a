from itertools import groupby


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


groups = groupby("aabbbc")
_, first = next(groups)
show(
    lambda: next(first),
    lambda: next(groups)[0],
    lambda: list(first),
    lambda: [(key, list(group)) for key, group in groups],
    lambda: [(key, "".join(group)) for key, group in groupby("aAbBa", str.lower)],
    lambda: [key for key, _ in groupby([None, None, 1, 1.0, 2])],
    lambda: [(key, list(group)) for key, group in list(groupby("aab"))],
    lambda: list(groupby([])),
    lambda: type(first),
)
