"""The parts of the operator module that run guest code."""

from _core import MISSING, index_of, special_method
from _prelude.wording import call_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping, Sequence


def describe(getter: Callable, arguments: tuple, keywords: dict | None) -> str:
    name = f"operator.{type(getter).__name__}"
    return call_repr(getter, name, arguments, keywords or {}, f"{name}(...)")


def get_items(container: Sequence | Mapping, keys: tuple) -> tuple:
    return tuple([container[key] for key in keys])


def follow(target: object, path: Iterable[str]) -> object:
    for name in path:
        target = getattr(target, name)
    return target


def follow_each(target: object, paths: Iterable[Iterable[str]]) -> tuple:
    return tuple([follow(target, path) for path in paths])


def call_method(target: object, name: str, /, *arguments: object, **keywords: object) -> object:
    return getattr(target, name)(*arguments, **keywords)


def count_of(items: Iterable, wanted: object) -> int:
    return sum(1 for item in items if item is wanted or item == wanted)


def position_of(items: Iterable, wanted: object) -> int:
    for position, item in enumerate(items):
        if item is wanted or item == wanted:
            return position
    raise ValueError("sequence.index(x): x not in sequence")


def length_hint(target: object, default: int) -> int:
    default = index_of(default)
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
