"""The classes of the interpreter's own objects, and making classes without a class statement."""

from _classes import (
    AsyncGeneratorType,
    BuiltinFunctionType,
    CellType,
    CoroutineType,
    FunctionType,
    GeneratorType,
    GetSetDescriptorType,
    MappingProxyType,
    MemberDescriptorType,
    MethodDescriptorType,
    MethodType,
    ModuleType,
    TracebackType,
)
from _classes import Union as UnionType
from _generators import make_awaitable
from _prelude.classes import build_class, prepare, resolve_bases
from _prelude.generic import GenericAlias, NoneType
from _prelude.wording import call_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import Self

__all__ = [
    "AsyncGeneratorType",
    "BuiltinFunctionType",
    "BuiltinMethodType",
    "CellType",
    "ClassMethodDescriptorType",
    "CodeType",
    "CoroutineType",
    "EllipsisType",
    "FunctionType",
    "GeneratorType",
    "GenericAlias",
    "GetSetDescriptorType",
    "LambdaType",
    "MappingProxyType",
    "MemberDescriptorType",
    "MethodDescriptorType",
    "MethodType",
    "MethodWrapperType",
    "ModuleType",
    "NoneType",
    "NotImplementedType",
    "SimpleNamespace",
    "TracebackType",
    "UnionType",
    "WrapperDescriptorType",
    "coroutine",
    "get_original_bases",
    "new_class",
    "prepare_class",
    "resolve_bases",
]

BuiltinMethodType = MethodWrapperType = BuiltinFunctionType
ClassMethodDescriptorType = WrapperDescriptorType = MethodDescriptorType
CodeType = type(compile("", "<types>", "exec"))
EllipsisType = type(...)
LambdaType = FunctionType
NotImplementedType = type(NotImplemented)


class SimpleNamespace:
    def __init__(self, mapping_or_iterable: Mapping | Iterable = (), /, **kwargs: object) -> None:
        for name, value in dict(mapping_or_iterable, **kwargs).items():
            if not isinstance(name, str):
                raise TypeError("keywords must be strings")
            self.__dict__[name] = value

    def __repr__(self) -> str:
        name = "namespace" if type(self) is SimpleNamespace else type(self).__name__
        return call_repr(self, name, (), self.__dict__, f"{name}(...)")

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, SimpleNamespace):
            return NotImplemented
        return self.__dict__ == other.__dict__

    def __reduce__(self) -> tuple:
        return type(self), (), self.__dict__

    def __replace__(self, /, **changes: object) -> Self:
        changed = type(self)()
        changed.__dict__.update(self.__dict__, **changes)
        return changed


def new_class(
    name: str,
    bases: tuple = (),
    kwds: dict | None = None,
    exec_body: Callable[[dict], object] | None = None,
) -> type:
    return build_class(exec_body or (lambda namespace: None), name, *bases, **(kwds or {}))


def prepare_class(name: str, bases: tuple = (), kwds: dict | None = None) -> tuple:
    keywords = dict(kwds or {})
    return (*prepare(name, bases, keywords), keywords)


def get_original_bases(cls: type, /) -> tuple:
    if not isinstance(cls, type):
        raise TypeError(f"Expected an instance of type, not {type(cls).__name__!r}")
    return cls.__dict__.get("__orig_bases__", cls.__bases__)


def coroutine(func: Callable) -> Callable:
    """Lets `await` take the generators that `func` makes."""
    if not callable(func):
        raise TypeError("types.coroutine() expects a callable")

    def start(*args: object, **kwargs: object) -> object:
        started = func(*args, **kwargs)
        return make_awaitable(started) if type(started) is GeneratorType else started

    for name in ("__module__", "__name__", "__qualname__", "__doc__"):
        if hasattr(func, name):
            setattr(start, name, getattr(func, name))
    start.__wrapped__ = func
    return start
