from collections import ChainMap, UserDict, UserList, UserString

chain = ChainMap({"a": 1}, {"a": 2, "b": 3})
child = chain.new_child(c=4)
child["b"] = 5
print(child, dict(child), len(child), child.parents, chain | {"z": 0}, {"z": 0} | chain, ChainMap)


class Lower(UserDict):
    def __setitem__(self, key, value):
        super().__setitem__(key.lower(), value)


print(Lower({"A": 1}, B=2).copy() | {"C": 3}, Lower.fromkeys("XY"), Lower(a=1) == {"a": 1})
items = UserList([3, 1]) + [2]
items.sort(reverse=True)
print(items, type(items[:1] * 2), items == [3, 2, 1], items < UserList([4]), items.pop())
text = UserString("a b")
print(repr(text.upper() + 1), type(text.strip()), text.split(), text == "a b", UserString("b") in text)
for attempt in (
    lambda: chain.pop("b"),
    lambda: chain["q"],
    lambda: ChainMap().popitem(),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
