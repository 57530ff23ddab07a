"""The parts of the operator module that run guest code."""

from operator import index

from _core import MISSING, enter_repr, leave_repr, special_method


def describe(getter, arguments, keywords):
    name = f"operator.{type(getter).__name__}"
    if not enter_repr(getter):
        return f"{name}(...)"
    try:
        parts = [repr(argument) for argument in arguments]
        parts += [f"{keyword}={value!r}" for keyword, value in (keywords or {}).items()]
    finally:
        leave_repr(getter)
    return f"{name}({', '.join(parts)})"


def get_items(container, keys):
    return tuple([container[key] for key in keys])


def follow(target, path):
    for name in path:
        target = getattr(target, name)
    return target


def follow_each(target, paths):
    return tuple([follow(target, path) for path in paths])


def call_method(target, name, /, *arguments, **keywords):
    return getattr(target, name)(*arguments, **keywords)


def count_of(items, wanted):
    return sum(1 for item in items if item is wanted or item == wanted)


def index_of(items, wanted):
    for position, item in enumerate(items):
        if item is wanted or item == wanted:
            return position
    raise ValueError("sequence.index(x): x not in sequence")


def length_hint(target, default):
    default = index(default)
    try:
        return len(target)
    except TypeError:
        method = special_method(target, "__length_hint__")
    if method is MISSING:
        return default
    try:
        hint = method()
    except TypeError:
        return default
    if hint is NotImplemented:
        return default
    if not isinstance(hint, int):
        raise TypeError(f"__length_hint__ must be an integer, not {type(hint).__name__}")
    if hint < 0:
        raise ValueError("__length_hint__() should return >= 0")
    return int(hint)
