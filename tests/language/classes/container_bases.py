# ruff: noqa: SIM905
from collections import abc


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Table(abc.MutableMapping):
    def __init__(self):
        self.data = {}

    def __getitem__(self, key):
        return self.data[key]

    def __setitem__(self, key, value):
        self.data[key] = value

    def __delitem__(self, key):
        del self.data[key]

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)

    def __repr__(self):
        return f"Table({self.data})"


class Row(abc.MutableSequence):
    def __init__(self):
        self.data = []

    def __getitem__(self, index):
        return self.data[index]

    def __setitem__(self, index, value):
        self.data[index] = value

    def __delitem__(self, index):
        del self.data[index]

    def __len__(self):
        return len(self.data)

    def insert(self, index, value):
        self.data.insert(index, value)


class Bag(abc.MutableSet):
    def __init__(self, items=()):
        self.data = dict.fromkeys(items)

    def __contains__(self, item):
        return item in self.data

    def __iter__(self):
        return iter(self.data)

    def __len__(self):
        return len(self.data)

    def add(self, item):
        self.data[item] = None

    def discard(self, item):
        self.data.pop(item, None)


table = Table()
table.update({"a": 1}, b=2)
show("table.setdefault('c', 3), table.get('z'), table.pop('a'), table.pop('a', 0), table.keys()")
show("list(table.items()), 2 in table.values(), table == {'b': 2, 'c': 3}, table.keys() & {'b'}")
show("table.popitem(), table.clear(), len(table)")
show("table.pop('a')")
row = Row()
row += [1, 2, 3, 2]
show("row.index(2, 2), row.count(2), list(reversed(row)), row.pop(), row.reverse(), list(row)")
show("row.index(9)")
bag = Bag([1, 2, 3])
bag ^= [3, 4]
bag -= {1}
show(
    "list(bag), list(bag | [5]), list(bag & {2}), list({2, 9} - bag), bag <= {2, 4, 6}, bag == {2, 4}"
)
show("abc.Mapping()")
samples = [[], (), "", {}, set(), frozenset(), {}.keys(), range(0), iter([]), (x for x in ()), len]
for name in "Hashable Iterable Iterator Generator Reversible Sized Callable Set Mapping Sequence MutableSequence".split():
    print(name, [int(isinstance(sample, getattr(abc, name))) for sample in samples])
show("abc.Mapping[str, int], abc.Callable[[int], str], abc.Callable[..., None]")
