"""Shallow and deep copies of any object."""

from operator import attrgetter, itemgetter, methodcaller

from _classes import MethodDescriptorType, MethodType
from _plain_data import deep_copy

__all__ = ["Error", "copy", "deepcopy", "replace"]


class Error(Exception):
    """An object cannot be copied."""


# Their instances hold nothing that a copy could keep apart.
_ATOMIC = frozenset(
    {bool, int, float, complex, str, bytes, range, type, property}
    | {attrgetter, itemgetter, methodcaller, MethodDescriptorType}
    | {type(value) for value in (None, NotImplemented, Ellipsis, len, lambda: None)}
)
_IMMUTABLE = _ATOMIC | {tuple, frozenset, slice, super}
_COPY_THEMSELVES = frozenset({list, dict, set, bytearray})


def copy[T](x: T) -> T:
    """A new object that shares its parts with `x`."""
    cls = type(x)
    if cls in _COPY_THEMSELVES:
        return x.copy()
    if cls in _IMMUTABLE or isinstance(x, type):
        return x
    hook = getattr(cls, "__copy__", None)
    return _rebuild(x, None) if hook is None else hook(x)


def deepcopy[T](x: T, memo: dict | None = None) -> T:
    """A new object made of copies of the parts of `x`. `memo` has the copies so far, by id."""
    cls = type(x)
    if cls in _ATOMIC:
        return x
    if memo is None:
        return deep_copy(x)
    identity = id(x)
    if identity in memo:
        return memo[identity]

    if cls is dict:
        memo[identity] = result = {}
        for key, value in x.items():
            if type(value) not in _ATOMIC:
                value = deepcopy(value, memo)
            result[key if type(key) is str else deepcopy(key, memo)] = value
        return result
    if cls is list:
        memo[identity] = result = []
        for item in x:
            result.append(item if type(item) in _ATOMIC else deepcopy(item, memo))
        return result

    if cls is tuple:
        result = _copy_tuple(x, memo)
    elif cls is MethodType:
        result = MethodType(x.__func__, deepcopy(x.__self__, memo))
    elif isinstance(x, type):
        result = x
    else:
        hook = getattr(x, "__deepcopy__", None)
        result = _rebuild(x, memo) if hook is None else hook(memo)
    if result is not x:
        memo[identity] = result
    return result


def replace[T](obj: T, /, **changes: object) -> T:
    """A copy of a named tuple, dataclass or the like, with some fields changed."""
    hook = getattr(type(obj), "__replace__", None)
    if hook is None:
        raise TypeError(f"replace() does not support {type(obj).__name__} objects")
    return hook(obj, **changes)


def _deep_copy_slowly(original: object) -> object:
    return deepcopy(original, {})


def _copy_tuple(original: tuple, memo: dict) -> tuple:
    items = [deepcopy(item, memo) for item in original]
    # A tuple that an item leads back to has been copied on the way.
    if id(original) in memo:
        return memo[id(original)]
    for item, before in zip(items, original):
        if item is not before:
            return tuple(items)
    return original


def _rebuild(original: object, memo: dict | None) -> object:
    """Follows the recipe from __reduce_ex__, copying its ingredients if there is a `memo`."""

    def part(value: object) -> object:
        return value if memo is None else deepcopy(value, memo)

    recipe = original.__reduce_ex__(4)
    if isinstance(recipe, str):
        return original
    make, arguments, state, items, pairs = (*recipe, None, None, None)[:5]
    result = make(*[part(argument) for argument in arguments])
    if memo is not None:
        memo[id(original)] = result
    if state is not None:
        _restore(result, part(state))
    for item in items or ():
        result.append(part(item))
    for key, value in pairs or ():
        result[part(key)] = part(value)
    return result


def _restore(target: object, state: object) -> None:
    if hasattr(target, "__setstate__"):
        target.__setstate__(state)
        return
    attributes, slots = state if isinstance(state, tuple) and len(state) == 2 else (state, None)
    if attributes:
        target.__dict__.update(attributes)
    for name, value in (slots or {}).items():
        setattr(target, name, value)
