"""Abstract base classes."""

from _classes import inherits, is_building, own_attribute, set_own_attribute
from _core import MISSING, is_frozen, state
from _prelude.structure import abstract_names

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Self

__all__ = [
    "ABC",
    "ABCMeta",
    "abstractclassmethod",
    "abstractmethod",
    "abstractproperty",
    "abstractstaticmethod",
    "get_cache_token",
    "update_abstractmethods",
]

# The cache keeps its classes alive, so it starts afresh at this size.
_MOST_ANSWERS = 1024


def abstractmethod(funcobj: Callable) -> Callable:
    funcobj.__isabstractmethod__ = True
    return funcobj


class abstractclassmethod(classmethod):
    __isabstractmethod__ = True

    def __init__(self, callable: Callable) -> None:
        super().__init__(abstractmethod(callable))


class abstractstaticmethod(staticmethod):
    __isabstractmethod__ = True

    def __init__(self, callable: Callable) -> None:
        super().__init__(abstractmethod(callable))


class abstractproperty(property):
    __isabstractmethod__ = True


def get_cache_token() -> int:
    return state(get_cache_token).get("registrations", 0)


def update_abstractmethods(cls: type) -> type:
    if hasattr(cls, "__abstractmethods__"):
        cls.__abstractmethods__ = abstract_names(cls)
    return cls


def _listed(cls: type, name: str) -> tuple:
    found = own_attribute(cls, name)
    return () if found is MISSING else found


def _record(abstract: type, subclass: type) -> None:
    """Notes a registration where it will last: a library module's own state ends with its build."""
    if not is_frozen(abstract):
        set_own_attribute(abstract, "_abc_impl", (*_listed(abstract, "_abc_impl"), subclass))
    elif is_building():
        set_own_attribute(subclass, "_abc_bases", (*_listed(subclass, "_abc_bases"), abstract))
    else:
        state(abstract).setdefault("_abc_impl", []).append(subclass)


def _is_registered(abstract: type, subclass: type) -> bool:
    registered = _listed(abstract, "_abc_impl")
    if is_frozen(abstract):
        registered += tuple(state(abstract).get("_abc_impl", ()))
        for ancestor in subclass.__mro__:
            if abstract in _listed(ancestor, "_abc_bases"):
                return True
    for known in registered:
        if issubclass(subclass, known):
            return True
    return False


class ABCMeta(type):
    def __new__(mcls, name: str, bases: tuple, namespace: dict, /, **kwargs: object) -> Self:
        cls = super().__new__(mcls, name, bases, namespace, **kwargs)
        cls.__abstractmethods__ = abstract_names(cls)
        return cls

    def register(cls, subclass: type) -> type:
        if not isinstance(subclass, type):
            raise TypeError("Can only register classes")
        if ABCMeta.__subclasscheck__(cls, subclass):
            return subclass
        if issubclass(cls, subclass):
            raise RuntimeError("Refusing to create an inheritance cycle")  # noqa: TRY004
        # A class does not know its subclasses, so each ancestor learns of the registration now.
        for ancestor in cls.__mro__:
            if isinstance(ancestor, ABCMeta):
                _record(ancestor, subclass)
        state(ABCMeta).clear()
        state(get_cache_token)["registrations"] = get_cache_token() + 1
        return subclass

    def __instancecheck__(cls, instance: object) -> bool:
        actual = type(instance)
        claimed = instance.__class__
        if claimed is actual:
            answer = state(ABCMeta).get((cls, actual))
            return issubclass(actual, cls) if answer is None else answer
        return issubclass(claimed, cls) or issubclass(actual, cls)

    def __subclasscheck__(cls, subclass: type) -> bool:
        if not isinstance(subclass, type):
            raise TypeError("issubclass() arg 1 must be a class")
        answers = state(ABCMeta)
        answer = answers.get((cls, subclass))
        if answer is not None:
            return answer
        answer = cls.__subclasshook__(subclass)
        if answer is NotImplemented:
            answer = inherits(subclass, cls) or _is_registered(cls, subclass)
        elif answer is not True and answer is not False:
            raise AssertionError(
                "__subclasshook__ must return either False, True, or NotImplemented"
            )
        if len(answers) >= _MOST_ANSWERS:
            answers.clear()
        answers[cls, subclass] = answer
        return answer


class ABC(metaclass=ABCMeta):
    __slots__ = ()
