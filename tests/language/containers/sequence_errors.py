for attempt in (
    lambda: [].index(1),
    lambda: [].remove(1),
    lambda: ().index(1),
    lambda: [1].index(1, None),
    lambda: [].pop(),
    lambda: [1].pop(3),
    lambda: [].__getitem__("a"),
    lambda: ().__getitem__(1.0),
    lambda: [].__getitem__(10**30),
    lambda: [] * 10**30,
    lambda: [1] * "a",
    lambda: [1] + (1,),
    lambda: (1,) + [1],
    lambda: [1] < (1,),
    lambda: [1].__setitem__(slice(0, 1), 3),
    lambda: [1, 2].__setitem__(slice(None, None, 2), [1, 2]),
    lambda: [].__delitem__(0),
    lambda: [].extend(1),
    lambda: [].append(),
    lambda: list(1, 2),
    lambda: hash([]),
    lambda: sorted([1, "a"]),
    lambda: sorted([(1, None), (1, "a")]),
    lambda: [].sort(len),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
