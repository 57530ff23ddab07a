import sys


class Manager:
    def __init__(self, name, swallows=False):
        self.name = name
        self.swallows = swallows

    def __enter__(self):
        print("enter", self.name)
        return self.name, 1

    def __exit__(self, kind, error, traceback):
        print("exit", self.name, kind, repr(error), traceback is None, repr(sys.exception()))
        return self.swallows


with Manager("a", True) as (name, _), Manager("b"):
    raise KeyError(name)
with (
    Manager("c") as c,
    Manager("d") as d,
):
    print(c, d)
with (Manager("e")) as e, (Manager("f")):
    pass
with Manager("g", True) as (only,):
    print("not reached")


def leave():
    for n in range(3):
        with Manager(n):
            if n == 0:
                continue
            with Manager("inner"):
                return n


class OnlyEnter:
    def __enter__(self):
        pass


class Asynchronous:
    async def __aenter__(self):
        pass

    async def __aexit__(self, *details):
        pass


print(leave())
for wrong in (1, OnlyEnter(), Asynchronous()):
    try:
        with wrong:
            pass
    except TypeError as error:
        print(error)
