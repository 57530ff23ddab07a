# A sequence's `+` and `*` raise where other methods decline, and a subclass can change their turn.
import operator
from collections import deque


class Other:
    def __radd__(self, other):
        return "Other.__radd__"

    def __rmul__(self, other):
        return "Other.__rmul__"


def declines(self, other):
    return NotImplemented


def attempt(operation, *operands):
    try:
        return operation(*operands)
    except TypeError as error:
        return str(error).replace("collections.", "")


for base in list, tuple, str, deque:
    items = base("a")
    print([attempt(getattr(items, name), None) for name in ("__add__", "__mul__", "__rmul__")])
    for name in "other", "__add__", "__radd__", "__mul__", "__rmul__":
        heir = type("Heir", (base,), {name: declines})
        for operation in operator.add, operator.iadd, operator.mul, operator.imul:
            print(name, attempt(operation, heir("a"), Other()), attempt(operation, heir("a"), 2.5))


class Doubling(list):
    def __mul__(self, count):
        return "Doubling.__mul__"


items = Doubling()
items *= 2
print(items)
