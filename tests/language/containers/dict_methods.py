table = dict([("a", 1), "bc"], d=4)
print(table, table.get("z"), table.setdefault("e", []), table.pop("b"), table.pop("z", 0))
print(table.popitem(), table | {"a": 0}, list(reversed(table)), list(reversed(table.items())))
table |= [("f", 6)]
print(table, dict(zip("xy", range(2))), dict.fromkeys("ab"), table == dict(reversed(table.items())))
for attempt in (
    lambda: dict([1]),
    lambda: dict([(1, 2), (1, 2, 3)]),
    lambda: dict(1),
    lambda: dict([([], 1)]),  # noqa: C406
    lambda: {}.popitem(),
    lambda: {}.pop((1, 2)),
    lambda: {} < {},
    lambda: {} | [],
    lambda: [table.pop("a") for _ in table],
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)

# An empty dict's pop() does not hash the key, but `del` does.
for remove in {}.pop, {}.__delitem__, {1: 2}.pop:
    try:
        remove([])
    except (KeyError, TypeError) as error:
        print(repr(error))
