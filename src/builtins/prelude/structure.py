"""Recognising a class by the methods that it has, or has yet to define."""

from _classes import own_attributes
from _core import MISSING, lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable


def has_methods(cls: type, names: Iterable[str]) -> bool:
    """None takes a method away, as in `__hash__ = None`."""
    for name in names:
        found = lookup(cls, name)
        if found is MISSING or found is None:
            return False
    return True


def abstract_names(cls: type) -> frozenset:
    candidates = own_attributes(cls)
    for base in cls.__bases__:
        for name in getattr(base, "__abstractmethods__", ()):
            if name not in candidates:
                candidates[name] = getattr(cls, name, None)
    return frozenset(
        [
            name
            for name, value in candidates.items()
            if getattr(value, "__isabstractmethod__", False)
        ]
    )


def recognized_by(*methods: str) -> Callable[[type], type]:
    """Makes every class that has all of `methods` count as a subclass of the decorated one."""

    def decorate(abstract: type) -> type:
        def __subclasshook__(cls: type, candidate: type) -> bool:
            return (cls is abstract and has_methods(candidate, methods)) or NotImplemented

        abstract.__subclasshook__ = classmethod(__subclasshook__)
        return abstract

    return decorate
