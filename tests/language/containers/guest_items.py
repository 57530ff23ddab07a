class Box:
    def __init__(self, value):
        self.value = value

    def __eq__(self, other):
        return self.value == getattr(other, "value", other)

    def __lt__(self, other):
        return self.value < other.value

    def __hash__(self):
        return hash(self.value)

    def __index__(self):
        return self.value

    def __repr__(self):
        return f"Box({self.value})"


boxes = [Box(2), Box(1), Box(2)]
print(boxes, tuple(boxes), (Box(1),), {Box(1): Box(2)}, {Box(3)}, frozenset(boxes))
print(Box(1) in boxes, boxes.index(2, 1), boxes.count(2), boxes == [2, 1, 2], boxes < [Box(3)])
print(hash((Box(1), 2)) == hash((1, 2)), {(1, 2): "found"}[Box(1), 2], sorted(boxes))
print(boxes[Box(1)], boxes[Box(1) :], boxes * Box(0), range(Box(5))[Box(1) :: Box(2)])
boxes.remove(2)
table = dict.fromkeys(boxes, 0)
table.update([(1, "one"), (Box(5), "five")], name=1)
print(table, table.pop(Box(5)), table.setdefault(2), (Box(1), "one") in table.items())
left, right = {Box(1), Box(2), Box(3)}, {2, 3, 4}
print(left | right, left & right, left - right, left ^ right, left <= right, left == {1, 2, 3})
left ^= right
left -= {4}
print(left, {1: Box(1)} == {Box(1): 1}, {Box(1)} in {frozenset([1])})
