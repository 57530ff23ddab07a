import sys


def leave(how):
    for n in range(2):
        try:
            try:
                for _ in "ab":
                    if how == "return":
                        return [n]
                    break
                if how == "break":
                    break
                if how == "continue":
                    continue
                if how == "raise":
                    raise KeyError(n)
            finally:
                print("inner", repr(sys.exception()), end=" ")
        except KeyError as error:
            return lambda: how
        finally:
            print("outer", [c for c in how[:1]], (lambda: n)(), end=" ")
    return "end"


for how in ("fall", "return", "break", "continue", "raise"):
    result = leave(how)
    print(result() if callable(result) else result, sys.exception())

OVERRIDES = """
def override():
    for n in range(2):
        try:
            {}
        finally:
            {}
    return "end"
"""
scope = {}
for first in ("return 1", "raise KeyError", "break", "continue"):
    for second in ("return 2", "break", "continue"):
        exec(OVERRIDES.format(first, second), scope)
        print(scope["override"](), sys.exception(), end="; ")
    print()

# ruff: noqa: F841


def branches_in_cleanup(flag):
    try:
        return "kept"
    finally:
        try:
            if flag:
                print("one way")
            else:
                print("the other")
        except ValueError:
            pass


print(branches_in_cleanup(True), branches_in_cleanup(False))
