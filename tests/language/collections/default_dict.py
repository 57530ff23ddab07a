from collections import defaultdict

groups = defaultdict(list, {"z": []}, y=[0])
groups["a"].append(1)
nested = defaultdict(lambda: defaultdict(int))
nested[1][2] += 3
print(groups, groups.get("q"), nested[1], groups.copy(), {"b": 1} | groups, defaultdict())
groups.default_factory = None
for attempt in (
    lambda: groups["missing"],
    lambda: defaultdict(1),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
