import operator


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


for name in "add sub mul truediv floordiv mod pow lshift rshift xor".split():  # noqa: SIM905
    print([getattr(operator, form.format(name))(7, 2) for form in ("{}", "i{}", "__{}__")])
for name in ("and_", "or_", "lt", "le", "eq", "ne", "gt", "ge", "is_", "is_not"):
    print(name, getattr(operator, name)(7, 2))
for name in ("neg", "pos", "invert", "inv", "abs", "not_", "truth", "index", "is_none"):
    print(name, getattr(operator, name)(-7))


class Matrix:
    def __matmul__(self, other):
        return "product"

    def __length_hint__(self):
        return 4


items = [1, 2, 1]
show(
    lambda: (operator.iadd(items, [3]) is items, operator.setitem(items, 0, 2), operator.delitem(items, 1), items),
    lambda: (operator.getitem(items, -1), operator.contains(items, 3), operator.concat("a", "b")),
    lambda: (operator.countOf("aba", "a"), operator.indexOf("aba", "b")),
    lambda: operator.indexOf("a", "b"),
    lambda: operator.concat(1, 2),
    lambda: operator.add(1, "a"),
    lambda: operator.index(1.5),
    lambda: operator.matmul(Matrix(), 1),
    lambda: [operator.length_hint(value, 9) for value in ("ab", Matrix(), 1)],
    lambda: operator.call(int, "11", base=2),
)
