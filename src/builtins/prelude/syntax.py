"""Intrinsics for displays, calls, names, `with` and `async for`. The quick cases are in _syntax."""

from _core import MISSING, lookup, special_method, unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import AsyncIterable, AsyncIterator, Awaitable, Callable, Iterable


def copy_names(names: dict, namespace: dict) -> None:
    for name, value in names.items():
        namespace[name] = value


def record_annotation(namespace: dict, name: str, text: str) -> None:
    if "__annotations__" not in namespace:
        namespace["__annotations__"] = {}
    namespace["__annotations__"][name] = text


def delete_name(namespace: dict, name: str) -> None:
    try:
        del namespace[name]
        return
    except KeyError:
        pass
    raise NameError(f"name '{name}' is not defined", name=name)


def update_set(target: set, iterable: Iterable) -> None:
    target.update(iterable)


def _entries(mapping: dict) -> list:
    if isinstance(mapping, dict) and type(mapping).__iter__ is dict.__iter__:
        return list(unwrap(mapping).items())
    return [(key, mapping[key]) for key in list(mapping.keys())]


def update_dict(target: dict, mapping: dict) -> None:
    if not hasattr(mapping, "keys"):
        raise TypeError(f"'{type(mapping).__name__}' object is not a mapping")
    for key, value in _entries(mapping):
        target[key] = value


def _describe_callee(callee: object) -> str:
    name = getattr(callee, "__qualname__", None)
    if name is None:
        return str(callee)
    module = getattr(callee, "__module__", None)
    return f"{name}()" if module is None or module == "builtins" else f"{module}.{name}()"


def refuse_spread(callee: object, value: object) -> None:
    raise TypeError(
        f"{_describe_callee(callee)} argument after * must be an iterable, "
        f"not {type(value).__name__}"
    )


def merge_keywords(callee: object, keywords: dict, mapping: dict) -> None:
    if not hasattr(mapping, "keys"):
        raise TypeError(
            f"{_describe_callee(callee)} argument after ** must be a mapping, "
            f"not {type(mapping).__name__}"
        )
    for key, value in _entries(mapping):
        if key in keywords:
            raise TypeError(
                f"{_describe_callee(callee)} got multiple values for keyword argument '{key}'"
            )
        keywords[key] = value


def _context_names(is_async: bool) -> tuple:
    return ("__aexit__", "__aenter__") if is_async else ("__exit__", "__enter__")


def _refuse_manager(cls: type, missed: str, is_async: bool) -> TypeError:
    from _prelude.wording import class_name

    kind, other_kind = ("asynchronous ", "") if is_async else ("", "asynchronous ")
    message = (
        f"'{class_name(cls)}' object does not support the {kind}context manager protocol "
        f"(missed {missed} method)"
    )
    if all(lookup(cls, name) is not MISSING for name in _context_names(not is_async)):
        message += (
            f" but it supports the {other_kind}context manager protocol. "
            f"Did you mean to use '{'with' if is_async else 'async with'}'?"
        )
    return TypeError(message)


def context_methods(manager: object, is_async: bool) -> list:
    """The bound methods that enter and exit."""
    methods = []
    for name in _context_names(is_async):
        method = special_method(manager, name)
        if method is MISSING:
            raise _refuse_manager(type(manager), name, is_async)
        methods.insert(0, method)
    return methods


def exit_with_exception(exit_method: Callable, error: BaseException) -> object:
    return exit_method(type(error), error, error.__traceback__)


def async_iterator(iterable: AsyncIterable) -> AsyncIterator:
    method = special_method(iterable, "__aiter__")
    if method is MISSING:
        name = type(iterable).__name__
        raise TypeError(f"'async for' requires an object with __aiter__ method, got {name}")
    iterator = method()
    if lookup(type(iterator), "__anext__") is MISSING:
        raise TypeError(
            "'async for' received an object from __aiter__ that does not implement __anext__: "
            + type(iterator).__name__
        )
    return iterator


def async_next(iterator: AsyncIterator) -> Awaitable:
    return special_method(iterator, "__anext__")()
