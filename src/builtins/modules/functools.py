"""Functions that make or change other functions."""

from _functools import Cache, Partial, Placeholder, bind_to_instance, cache_statistics, reduce

from _classes import MappingProxyType, generic_alias
from _core import lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import Any, Self

__all__ = [
    "WRAPPER_ASSIGNMENTS",
    "WRAPPER_UPDATES",
    "Placeholder",
    "cache",
    "cached_property",
    "cmp_to_key",
    "lru_cache",
    "partial",
    "partialmethod",
    "reduce",
    "singledispatch",
    "singledispatchmethod",
    "total_ordering",
    "update_wrapper",
    "wraps",
]

WRAPPER_ASSIGNMENTS = (
    "__module__",
    "__name__",
    "__qualname__",
    "__doc__",
    "__annotate__",
    "__type_params__",
)
WRAPPER_UPDATES = ("__dict__",)


def update_wrapper(
    wrapper: Callable,
    wrapped: Callable,
    assigned: Iterable[str] = WRAPPER_ASSIGNMENTS,
    updated: Iterable[str] = WRAPPER_UPDATES,
) -> Callable:
    """Gives `wrapper` the name, documentation and attributes of `wrapped`, and returns it."""
    for name in assigned:
        try:
            value = getattr(wrapped, name)
        except AttributeError:
            continue
        setattr(wrapper, name, value)
    for name in updated:
        getattr(wrapper, name).update(getattr(wrapped, name, {}))
    wrapper.__wrapped__ = wrapped
    return wrapper


def wraps(
    wrapped: Callable,
    assigned: Iterable[str] = WRAPPER_ASSIGNMENTS,
    updated: Iterable[str] = WRAPPER_UPDATES,
) -> Callable:
    """update_wrapper() as a decorator."""
    return partial(update_wrapper, wrapped=wrapped, assigned=assigned, updated=updated)


def _describe_partial(self: partial | partialmethod) -> str:
    from _prelude.wording import call_repr

    name = f"{type(self).__module__}.{type(self).__qualname__}"
    return call_repr(self, name, (self.func, *self.args), self.keywords, "...")


def _is_abstract(function: Callable) -> bool:
    return getattr(function, "__isabstractmethod__", False)


class partial(Partial):
    """A function with some of its arguments given in advance."""

    __repr__ = _describe_partial

    def __get__(self, instance: object, owner: type | None = None) -> Callable:
        return bind_to_instance(self, instance)

    def __copy__(self) -> Self:
        copy = Partial.__new__(type(self), self.func, *self.args, **self.keywords)
        copy.__dict__.update(self.__dict__)
        return copy

    def __deepcopy__(self, memo: dict) -> Self:
        from copy import deepcopy

        function, arguments, keywords, attributes = deepcopy(
            (self.func, self.args, self.keywords, self.__dict__), memo
        )
        copy = Partial.__new__(type(self), function, *arguments, **keywords)
        copy.__dict__.update(attributes)
        return copy


class partialmethod:
    """A method with some of the arguments after `self` given in advance."""

    __repr__ = _describe_partial
    __class_getitem__ = classmethod(generic_alias)

    def __init__(self, func: Callable, /, *args: object, **keywords: object) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"the first argument {func!r} must be a callable or a descriptor")
        # partial checks the placeholders and merges the arguments; its function plays no part.
        inner = func if isinstance(func, partialmethod) else None
        earlier = partial(print, *inner.args, **inner.keywords) if inner else print
        merged = partial(earlier, *args, **keywords)
        self.func = inner.func if inner else func
        self.args = merged.args
        self.keywords = merged.keywords

    def __get__(self, instance: object, owner: type | None = None) -> Callable:
        if hasattr(self.func, "__get__"):
            bound = self.func.__get__(instance, owner)
            if bound is not self.func:
                result = partial(bound, *self.args, **self.keywords)
                if hasattr(bound, "__self__"):
                    result.__self__ = bound.__self__
                return result

        def method(receiver: object, /, *args: object, **keywords: object) -> object:
            return partial(self.func, receiver, *self.args, **self.keywords)(*args, **keywords)

        method.__isabstractmethod__ = self.__isabstractmethod__
        return bind_to_instance(method, instance)

    @property
    def __isabstractmethod__(self) -> bool:
        return _is_abstract(self.func)


class _lru_cache_wrapper(Cache):
    def cache_info(self) -> tuple[int, int, int | None, int]:
        """The numbers of hits and misses, and the largest and present size."""
        from _cache_info import CacheInfo

        return CacheInfo(*cache_statistics(self))

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict) -> Self:
        return self


def _cached(function: Callable, maxsize: int | None, typed: bool) -> _lru_cache_wrapper:
    if not callable(function):
        raise TypeError("the first argument must be callable")
    wrapper = _lru_cache_wrapper(function, maxsize, typed)
    wrapper.cache_parameters = lambda: {"maxsize": maxsize, "typed": typed}
    return update_wrapper(wrapper, function)


def lru_cache(maxsize: int | Callable | None = 128, typed: bool = False) -> Callable:
    """A decorator that keeps the `maxsize` most recently used results, or all of them for None."""
    if isinstance(maxsize, int):
        maxsize = max(maxsize, 0)
    elif callable(maxsize) and isinstance(typed, bool):
        return _cached(maxsize, 128, typed)
    elif maxsize is not None:
        raise TypeError("Expected first argument to be an integer, a callable, or None")
    return lambda user_function: _cached(user_function, maxsize, typed)


def cache(user_function: Callable, /) -> _lru_cache_wrapper:
    """A decorator that keeps every result."""
    return _cached(user_function, None, False)


class cached_property:
    """A property that is computed once, and is then an ordinary attribute of the instance."""

    __class_getitem__ = classmethod(generic_alias)

    def __init__(self, func: Callable) -> None:
        self.func = func
        self.attrname = None
        self.__doc__ = func.__doc__
        self.__module__ = func.__module__

    def __set_name__(self, owner: type, name: str) -> None:
        if self.attrname not in (None, name):
            raise TypeError(
                "Cannot assign the same cached_property to two different names "
                f"({self.attrname!r} and {name!r})."
            )
        self.attrname = name

    def __get__(self, instance: object, owner: type | None = None) -> object:
        if instance is None:
            return self
        name = self.attrname
        if name is None:
            raise TypeError(
                "Cannot use cached_property instance without calling __set_name__ on it."
            )
        attributes = getattr(instance, "__dict__", None)
        kind = type(instance).__name__
        if attributes is None:
            raise TypeError(
                f"No '__dict__' attribute on {kind!r} instance to cache {name!r} property."
            )
        if name in attributes:
            return attributes[name]
        value = self.func(instance)
        try:
            attributes[name] = value
        except TypeError:
            raise TypeError(
                f"The '__dict__' attribute on {kind!r} instance does not support item assignment "
                f"for caching {name!r} property."
            ) from None
        return value


def _derive_comparison(name: str, root: str) -> Callable:
    """The comparison called `name`, made from the one called `root` and from equality."""
    same_direction = name[2] == root[2]  # the l or g
    wants_equal = name[3] == "e"
    equality_matters = same_direction or wants_equal == (root[3] == "e")

    def comparison(self: object, other: object) -> object:
        answer = getattr(type(self), root)(self, other)
        if answer is NotImplemented:
            return answer
        if not same_direction:
            answer = not answer
        if not equality_matters:
            return answer
        return (answer or self == other) if wants_equal else (answer and self != other)

    comparison.__name__ = name
    return comparison


def total_ordering(cls: type) -> type:
    """A class decorator that derives the missing ones of <, <=, > and >= from one that is there."""
    names = ("__lt__", "__le__", "__gt__", "__ge__")
    defined = [name for name in names if lookup(cls, name) is not lookup(object, name)]
    if not defined:
        raise ValueError("must define at least one ordering operation: < > <= >=")
    for name in names:
        if name not in defined:
            setattr(cls, name, _derive_comparison(name, defined[0]))
    return cls


class KeyWrapper:
    __slots__ = ("_compare", "obj")
    __hash__ = None

    def __init__(self, compare: Callable[[Any, Any], int], obj: object) -> None:
        self._compare = compare
        self.obj = obj

    def __call__(self, obj: object) -> KeyWrapper:
        return KeyWrapper(self._compare, obj)

    def _order(self, other: KeyWrapper) -> int:
        if type(other) is not KeyWrapper:
            raise TypeError("other argument must be K instance")
        return self._compare(self.obj, other.obj)

    def __lt__(self, other: KeyWrapper) -> bool:
        # Sorting asks only this, so it is spared a call.
        if type(other) is KeyWrapper:
            return self._compare(self.obj, other.obj) < 0
        return self._order(other) < 0

    def __le__(self, other: KeyWrapper) -> bool:
        return self._order(other) <= 0

    def __gt__(self, other: KeyWrapper) -> bool:
        return self._order(other) > 0

    def __ge__(self, other: KeyWrapper) -> bool:
        return self._order(other) >= 0

    def __eq__(self, other: object) -> bool:
        return self._order(other) == 0


def cmp_to_key(mycmp: Callable[[Any, Any], int]) -> KeyWrapper:
    """A key function that orders as `mycmp(a, b)` does by its sign."""
    return KeyWrapper(mycmp, None)


def singledispatch(func: Callable) -> Callable:
    """Makes `func` the default of a function that is chosen by its first argument's class."""
    from _dispatch import Registry

    registry = Registry(func)
    dispatch = registry.dispatch
    name = getattr(func, "__name__", "singledispatch function")

    def wrapper(*args: object, **keywords: object) -> object:
        if not args:
            raise TypeError(f"{name} requires at least 1 positional argument")
        return dispatch(args[0].__class__)(*args, **keywords)

    wrapper.register = registry.register
    wrapper.dispatch = dispatch
    wrapper.registry = MappingProxyType(registry.functions)
    return update_wrapper(wrapper, func)


class singledispatchmethod:
    """singledispatch() for a method, by the class of the argument after `self`."""

    __class_getitem__ = classmethod(generic_alias)

    def __init__(self, func: Callable) -> None:
        if not callable(func) and not hasattr(func, "__get__"):
            raise TypeError(f"{func!r} is not callable or a descriptor")
        self.dispatcher = singledispatch(func)
        self.func = func

    def register(self, cls: type | Callable, method: Callable | None = None) -> Callable:
        """Adds an implementation for `cls`, or for the annotation of a function given alone."""
        return self.dispatcher.register(cls, method)

    def __get__(self, instance: object, owner: type | None = None) -> Callable:
        def method(*args: object, **keywords: object) -> object:
            if not args:
                name = getattr(self.func, "__name__", "singledispatchmethod method")
                raise TypeError(f"{name} requires at least 1 positional argument")
            chosen = self.dispatcher.dispatch(args[0].__class__)
            if hasattr(chosen, "__get__"):
                chosen = chosen.__get__(instance, owner)
            return chosen(*args, **keywords)

        update_wrapper(method, self.func)
        method.register = self.register
        method.__isabstractmethod__ = self.__isabstractmethod__
        return method

    @property
    def __isabstractmethod__(self) -> bool:
        return _is_abstract(self.func)
