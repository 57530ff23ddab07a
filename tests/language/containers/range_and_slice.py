huge = range(-(10**30), 10**30, 10**29 * 7)
print(range(5), range(9, 0, -2)[1:3], range(10)[::-3], list(reversed(range(1, 10, 4))), range(5)[-1])
print(huge, list(huge), list(reversed(huge)), huge[-1], huge.index(huge[2]), len(huge), huge[::-1])
print(4 in range(0, 9, 2), 4.0 in range(5), range(5).count(9), range(0) == range(3, 1), bool(range(0)))
print(hash(range(1, 2, 5)) == hash(range(1, 2)), huge.step, slice(3), slice(1, 2) < slice(1, 3))
print(slice(None, None, -1).indices(5), slice(-(10**30), 10**30).indices(10**20), {slice(1): 1}[slice(1)])
for attempt in (
    lambda: range(1, 2, 0),
    lambda: range(),
    lambda: range(1.0),
    lambda: range(3)[5],
    lambda: range(3)["a"],
    lambda: range(3).index(5),
    lambda: range(3).index("a"),
    lambda: len(range(10**30)),
    lambda: slice(1).indices(-1),
    lambda: slice("a").indices(1),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
