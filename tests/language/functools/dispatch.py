from collections.abc import Container, Iterable, Mapping, Sequence
from functools import singledispatch, singledispatchmethod


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


@singledispatch
def kind(value):
    return "object"


@kind.register
def _(value: int | float):
    return "number"


kind.register(bool, lambda value: "bool")
kind.register(Iterable)(lambda value: "iterable")
kind.register(Sequence)(lambda value: "sequence")
kind.register(Mapping)(lambda value: "mapping")
kind.register(str)(lambda value: "text")


class Both:
    def __iter__(self):
        return iter(())

    def __contains__(self, item):
        return False


class Printer:
    @singledispatchmethod
    def write(self, value):
        return "anything"

    @write.register
    def _(self, value: int):
        return "int"

    @singledispatchmethod
    @classmethod
    def make(cls, value):
        return "default"

    @make.register
    @classmethod
    def _(cls, value: str):
        return cls.__name__


show(
    lambda: [kind(value) for value in (None, 1, 1.5, True, "", [], {}, set(), Both())],
    lambda: (kind.__name__, kind.dispatch(int)(0), bool in kind.registry),
    lambda: kind(),
    lambda: kind.register(1, print),
    lambda: kind.register(Container, print) and kind(Both()),
    lambda: (Printer().write(1), Printer().write(""), Printer.make(""), Printer().make(1)),
)
