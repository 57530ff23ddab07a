import collections
import dataclasses as dc


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


Pair = collections.namedtuple("Pair", "a b")
Leaf = dc.make_dataclass("Leaf", ["x", ("y", int, dc.field(default=2))])
Tree = dc.make_dataclass("Tree", [("parts", list)], namespace={"size": lambda self: 1}, frozen=True)
tree = Tree([Leaf(1), {"k": Leaf({3})}, Pair(Leaf(4), 5), collections.defaultdict(list, a=[1])])
print(dc.asdict(tree), dc.astuple(tree), dc.asdict(Leaf(1), dict_factory=list), sep="\n")
print(dc.is_dataclass(Leaf), dc.is_dataclass(tree), dc.is_dataclass(1), Leaf, tree.size())
attempt(lambda: dc.asdict(Leaf))
attempt(lambda: dc.fields(1))
attempt(lambda: dc.replace(Leaf(1), z=1))
attempt(lambda: dc.field(default=1, default_factory=int))
for fields in (["a", "a"], ["class"], ["a b"], [("a",)], [("a", int, 1), "b"], [("a", list, [])]):
    attempt(lambda: dc.make_dataclass("Bad", fields))
attempt(lambda: dc.make_dataclass("Bad", [], order=True, eq=False))
attempt(lambda: dc.make_dataclass("Bad", [], bases=(Tree,)))
attempt(lambda: dc.make_dataclass("Bad", [], bases=(Leaf,), frozen=True))
attempt(lambda: dc.make_dataclass("Bad", [], namespace={"a": dc.field()}))
attempt(lambda: dc.make_dataclass("Bad", [], namespace={"__lt__": min}, order=True))
attempt(lambda: dc.make_dataclass("Bad", [], namespace={"__hash__": id}, unsafe_hash=True))
attempt(lambda: dc.make_dataclass("Bad", [], namespace={"__setattr__": id}, frozen=True))
