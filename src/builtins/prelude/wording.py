"""The pieces that reprs and error messages are made of."""

from _core import enter_repr, leave_repr


def plural(count: int, noun: str) -> str:
    return noun if count == 1 else noun + "s"


def class_name(cls: type) -> str:
    """Qualified by its module, unless it is a builtin or the script's own."""
    if cls.__module__ in ("builtins", "__main__"):
        return cls.__qualname__
    return f"{cls.__module__}.{cls.__qualname__}"


def join_reprs(container: object, items: list, opening: str, closing: str, again: str) -> str:
    """The reprs of `items` between brackets, or `again` for a container inside itself."""
    if not enter_repr(container):
        return again
    try:
        return opening + ", ".join([repr(item) for item in items]) + closing
    finally:
        leave_repr(container)


def call_repr(owner: object, name: str, arguments: tuple, keywords: dict, again: str) -> str:
    """`owner` as the call of `name` that makes it, or `again` where it is inside itself."""
    if not enter_repr(owner):
        return again
    try:
        parts = [repr(argument) for argument in arguments]
        parts += [f"{keyword}={value!r}" for keyword, value in keywords.items()]
    finally:
        leave_repr(owner)
    return f"{name}({', '.join(parts)})"
