import operator
from functools import cmp_to_key, total_ordering


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


for root in ("lt", "le", "gt", "ge"):
    methods = {
        "__init__": lambda self, size: setattr(self, "size", size),
        "__eq__": lambda self, other: self.size == other.size,
        f"__{root}__": lambda self, other, root=root: getattr(operator, root)(self.size, other.size),
    }
    Box = total_ordering(type("Box", (), methods))
    for size in (0, 1, 2):
        print(Box(size) < Box(1), Box(size) <= Box(1), Box(size) > Box(1), Box(size) >= Box(1))
by_length = cmp_to_key(lambda left, right: len(left) - len(right))
show(
    lambda: total_ordering(type("Plain", (), {})),
    lambda: sorted(["ccc", "a", "bb", "d"], key=by_length),
    lambda: max(["a", "bb"], key=by_length),
    lambda: (by_length("a") == by_length("b"), by_length("a") != by_length("b"), by_length("a").obj),
    lambda: by_length("a") < 1,
)
