from collections import OrderedDict

table = OrderedDict.fromkeys("abcd", 0)
table.move_to_end("a")
table.move_to_end("d", last=False)
print(table, table.keys(), list(reversed(table.values())), OrderedDict(), table | {"e": 1})
print(table.popitem(), table.popitem(last=False), table.pop("z", default=1), table.setdefault("k"))
print(OrderedDict(a=1, b=2) == OrderedDict(b=2, a=1), OrderedDict(a=1, b=2) == {"b": 2, "a": 1})


class Loud(OrderedDict):
    def __setitem__(self, key, value):
        print("set", key)
        super().__setitem__(key, value)


print(Loud([("a", 1)], b=2).copy())
for attempt in (
    lambda: OrderedDict().popitem(),
    lambda: table.move_to_end("z"),
    lambda: table.pop("z"),
    lambda: [table.pop("k") for _ in table],
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
