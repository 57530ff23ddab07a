import copy
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple


class Node:
    def __init__(self):
        self.links = [self]


class Slotted:
    __slots__ = ("items",)


class Custom:
    def __copy__(self):
        return "shallow"

    def __deepcopy__(self, memo):
        return "deep"


Point = namedtuple("Point", "x y")
shared = [1]
originals = [[shared], (shared,), {1: shared}, {1}, deque([shared], 2), Point(shared, 2)]
originals += [OrderedDict(a=shared), defaultdict(list, a=shared), Counter("a"), bytearray(b"a")]
shallow, deep = [copy.copy(item) for item in originals], copy.deepcopy(originals)
shared.append(2)
print(shallow, deep, deep[0][0] is deep[1][0], sep="\n")
node = copy.deepcopy(Node())
slotted = Slotted()
slotted.items = shared
print(node.links[0] is node, copy.copy(node).links is node.links, copy.deepcopy(slotted).items)
print(copy.copy(Custom()), copy.deepcopy([Custom()]), copy.replace(Point(1, 2), y=3))
for attempt in (
    lambda: copy.replace(1, a=1),
    lambda: copy.copy(item for item in ()),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
