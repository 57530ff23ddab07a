"""The methods of defaultdict that may run guest code."""

from _core import enter_repr, leave_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def add_default(self: dict, key: object, factory: Callable[[], object]) -> object:
    self[key] = value = factory()
    return value


def copy(self: dict) -> dict:
    return type(self)(self.default_factory, self)


def combine(model: dict, left: object, right: object) -> dict:
    if not isinstance(left, dict) or not isinstance(right, dict):
        return NotImplemented
    result = type(model)(model.default_factory, left)
    dict.update(result, right)
    return result


def unite(self: dict, other: object) -> dict:
    return combine(self, self, other)


def unite_reflected(self: dict, other: object) -> dict:
    return combine(self, other, self)


def represent(self: dict) -> str:
    # A bound method, as the factory, leads back to this dict.
    factory = "..."
    if enter_repr(self):
        try:
            factory = repr(self.default_factory)
        finally:
            leave_repr(self)
    return f"{type(self).__name__}({factory}, {dict.__repr__(self)})"


def reduce(self: dict) -> tuple:
    factory = self.default_factory
    return type(self), () if factory is None else (factory,), None, None, iter(self.items())
