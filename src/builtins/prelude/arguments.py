"""Converts one argument of a builtin, which the binder then calls again.

Each function also gets the context that the builtin named, which most have no use for.
"""

from _core import candidates, index_of, real_of, resolved, source

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator


def truth(value: object, _: None) -> bool:
    return True if value else False  # noqa: SIM210 - bool() would ask for this very conversion


def index(value: object, _: None) -> int:
    return index_of(value)


def real(value: object, _: None) -> float:
    return real_of(value)


def iterate(iterable: Iterable, _: None) -> Iterator:
    return source(iterable)


def drain(iterable: Iterable, _: None) -> list:
    return [item for item in iterable]


def integer_slice(bounds: slice, _: None) -> slice:
    parts = bounds.start, bounds.stop, bounds.step
    return slice(*[index_of(part) if hasattr(type(part), "__index__") else part for part in parts])


def resolve_key(key: object, table: dict | set | frozenset) -> object:
    """Finds the stored key that equals `key`, among a copy that __eq__ cannot disturb."""
    try:
        code = hash(key)
    except TypeError as error:
        if type(error) is TypeError:
            use = "dict key" if type(table) is dict else "set element"
            error.args = (f"cannot use '{type(key).__name__}' as a {use} ({error})",)
        raise
    for stored in candidates(table, code):
        if stored is key or stored == key:
            return resolved(stored, code)
    return resolved(key, code)
