small, large = {1, 2}, frozenset([1, 2, 3])
print(small < large, large >= small, small != large, small.issubset([1, 2, 2]), large.issuperset("a"))
print(small.isdisjoint([3]), large & small, small & large, set(), frozenset(), small in {large - {3}})
print(large.copy() is large, small.union([5], (6,)), large.difference([1], [2]), small.intersection())
for attempt in (
    lambda: set([[]]),  # noqa: C405
    lambda: [] in small,
    lambda: set().pop(),
    lambda: small.remove((5,)),
    lambda: small | [1],
    lambda: small < [1],
    lambda: small.update(1),
    lambda: [small.add(item + 10) for item in small],
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)

# `in` takes a set for a frozenset, but the items of an operand must be hashable.
for name in "intersection", "difference", "issuperset", "issubset", "isdisjoint":
    for items in [{1}], iter([{1}]), (each for each in [{1}]):
        try:
            print(name, getattr({frozenset({1}), 2}, name)(items))
        except TypeError:
            print(name, "refuses a set")
