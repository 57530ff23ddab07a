from collections import OrderedDict, deque


def describe(subject):
    first = "untouched"
    match subject:
        case []:
            return "empty"
        case [first, 0] | [0, first, _]:
            return f"zero and {first}"
        case ([a, *_], *middle, "end"):
            return a, middle
        case [*_, "last"]:
            return "ends", first
        case {"kind": "point", "at": (x, y), **rest}:
            return x, y, rest
        case {"kind": kind}:
            return kind
        case {}:
            return "mapping"
    return "nothing", first


for subject in [
    [], (5, 0), [0, 6, 7], [[1, 2], 3, 4, "end"], [1, "last"], [1, 2], "", b"", range(0),
    deque([[1], "end"]), deque([1, 2, "last"]), iter([]), {1}, {"kind": "line"}, {1: 2},
    {"kind": "point", "at": [1, 2], "z": 3}, OrderedDict(kind="ordered"),
]:
    print(describe(subject))
