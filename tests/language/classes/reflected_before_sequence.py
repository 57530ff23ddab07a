# The right operand's reflected method goes before a builtin sequence's joining and repeating.
class Count(int):
    def __rmul__(self, other):
        return "reflected" if self else NotImplemented


class Items(tuple):
    def __radd__(self, other):
        return "reflected" if self else NotImplemented


for count in (Count(2), Count(0)):
    print([1] * count, "a" * count, b"a" * count, (1,) * count)
    first = second = [1]
    second *= count
    print(first, second)
for items in (Items([2]), Items()):
    first = second = [1]
    second += items
    print(first, second, first is second)
