import reprlib
from array import array
from collections import deque

for value in (
    list(range(20)), (1,), (), set("abcdefgh"), frozenset({1}), dict.fromkeys("edcba"), {}, "x" * 20 + "\n" * 20,
    10**60, deque(range(9)), array("i", range(9)), [[[[[[[(1,)]]]]]]], range(10**20, 10**30), b"a",
):
    print(reprlib.repr(value))
print(reprlib.Repr(indent=2, maxlist=2, maxlevel=2).repr({"a": [1, (2,), 3], "b": (4,), "c": []}))
reprlib.aRepr.maxlist = 1
print(reprlib.repr([1, 2]))


class Node:
    @reprlib.recursive_repr("<cycle>")
    def __repr__(self):
        return f"Node({self.next!r})"


node = Node()
node.next = [node]
print(node)
