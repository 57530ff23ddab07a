"""Type hints. What few programs use is in the modules of `_typing`, and loads on first use."""

from _typing.forms import (
    Annotated,
    Concatenate,
    Generic,
    Literal,
    Optional,
    Unpack,
    get_args,
    get_origin,
    special_form,
    standard_alias,
    wrap_one,
)

from _classes import Union, calling_line, calling_module
from _core import import_module, no_attribute, state
from _prelude.generic import Joinable, NoneType

# These names are loaded on first use, from the module that stands before them.
_LATE_NAMES = {
    name: f"_typing.{module}"
    for module, names in {
        "variables": """AnyStr BinaryIO ForwardRef IO NoDefault ParamSpec ParamSpecArgs
            ParamSpecKwargs TextIO TypeAliasType TypeVar TypeVarTuple""",
        "protocols": """Protocol SupportsAbs SupportsBytes SupportsComplex SupportsFloat
            SupportsIndex SupportsInt SupportsRound get_protocol_members is_protocol
            runtime_checkable""",
        "records": "NamedTuple TypedDict is_typeddict",
        "hints": "get_type_hints",
    }.items()
    for name in names.split()
}

__all__ = [  # noqa: PLE0604
    "AbstractSet",
    "Annotated",
    "Any",
    "AsyncContextManager",
    "AsyncGenerator",
    "AsyncIterable",
    "AsyncIterator",
    "Awaitable",
    "Callable",
    "ChainMap",
    "ClassVar",
    "Collection",
    "Concatenate",
    "Container",
    "ContextManager",
    "Coroutine",
    "Counter",
    "DefaultDict",
    "Deque",
    "Dict",
    "Final",
    "FrozenSet",
    "Generator",
    "Generic",
    "Hashable",
    "ItemsView",
    "Iterable",
    "Iterator",
    "KeysView",
    "List",
    "Literal",
    "LiteralString",
    "Mapping",
    "MappingView",
    "Match",
    "MutableMapping",
    "MutableSequence",
    "MutableSet",
    "Never",
    "NewType",
    "NoReturn",
    "NotRequired",
    "Optional",
    "OrderedDict",
    "Pattern",
    "ReadOnly",
    "Required",
    "Reversible",
    "Self",
    "Sequence",
    "Set",
    "Sized",
    "TYPE_CHECKING",
    "Text",
    "Tuple",
    "Type",
    "TypeAlias",
    "TypeGuard",
    "TypeIs",
    "Union",
    "Unpack",
    "ValuesView",
    "assert_never",
    "assert_type",
    "cast",
    "clear_overloads",
    "dataclass_transform",
    "final",
    "get_args",
    "get_origin",
    "get_overloads",
    "no_type_check",
    "overload",
    "override",
    "reveal_type",
    *_LATE_NAMES,
]


def __getattr__(name: str) -> object:
    if name not in _LATE_NAMES:
        raise no_attribute("typing", name)
    return getattr(import_module(_LATE_NAMES[name]), name)


TYPE_CHECKING = False
Text = str


class _AnyMeta(type):
    def __instancecheck__(cls, instance: object) -> bool:
        if cls is Any:
            raise TypeError("typing.Any cannot be used with isinstance()")
        return super().__instancecheck__(instance)

    def __repr__(cls) -> str:
        return "typing.Any" if cls is Any else super().__repr__()


class Any(metaclass=_AnyMeta):
    def __new__(cls, /, *args: object, **kwargs: object) -> Self:
        if cls is Any:
            raise TypeError("Any cannot be instantiated")
        return super().__new__(cls)


LiteralString = special_form("LiteralString")
Never = special_form("Never")
NoReturn = special_form("NoReturn")
Self = special_form("Self")
TypeAlias = special_form("TypeAlias")

ClassVar = special_form("ClassVar", wrap_one)
Final = special_form("Final", wrap_one)
NotRequired = special_form("NotRequired", wrap_one)
ReadOnly = special_form("ReadOnly", wrap_one)
Required = special_form("Required", wrap_one)
TypeGuard = special_form("TypeGuard", wrap_one)
TypeIs = special_form("TypeIs", wrap_one)


def _from_abc(name: str) -> type:
    import collections.abc as module

    return getattr(module, name.removeprefix("Abstract"))


def _from_collections(name: str) -> type:
    import collections

    return getattr(collections, name.lower() if name in ("DefaultDict", "Deque") else name)


def _from_re(name: str) -> type:
    import re

    return getattr(re, name)


def _from_context_managers(name: str) -> type:
    import _typing.context_managers as module

    return getattr(module, f"Abstract{name}")


Dict = standard_alias("Dict", lambda _: dict, 2)
FrozenSet = standard_alias("FrozenSet", lambda _: frozenset, 1)
List = standard_alias("List", lambda _: list, 1)
Set = standard_alias("Set", lambda _: set, 1)
Tuple = standard_alias("Tuple", lambda _: tuple, None)
Type = standard_alias("Type", lambda _: type, 1)

AbstractSet = standard_alias("AbstractSet", _from_abc, 1)
AsyncGenerator = standard_alias("AsyncGenerator", _from_abc, 2, (NoneType,))
AsyncIterable = standard_alias("AsyncIterable", _from_abc, 1)
AsyncIterator = standard_alias("AsyncIterator", _from_abc, 1)
Awaitable = standard_alias("Awaitable", _from_abc, 1)
Callable = standard_alias("Callable", _from_abc, 2)
Collection = standard_alias("Collection", _from_abc, 1)
Container = standard_alias("Container", _from_abc, 1)
Coroutine = standard_alias("Coroutine", _from_abc, 3)
Generator = standard_alias("Generator", _from_abc, 3, (NoneType, NoneType))
Hashable = standard_alias("Hashable", _from_abc, 0)
ItemsView = standard_alias("ItemsView", _from_abc, 2)
Iterable = standard_alias("Iterable", _from_abc, 1)
Iterator = standard_alias("Iterator", _from_abc, 1)
KeysView = standard_alias("KeysView", _from_abc, 1)
Mapping = standard_alias("Mapping", _from_abc, 2)
MappingView = standard_alias("MappingView", _from_abc, 1)
MutableMapping = standard_alias("MutableMapping", _from_abc, 2)
MutableSequence = standard_alias("MutableSequence", _from_abc, 1)
MutableSet = standard_alias("MutableSet", _from_abc, 1)
Reversible = standard_alias("Reversible", _from_abc, 1)
Sequence = standard_alias("Sequence", _from_abc, 1)
Sized = standard_alias("Sized", _from_abc, 0)
ValuesView = standard_alias("ValuesView", _from_abc, 1)

ChainMap = standard_alias("ChainMap", _from_collections, 2)
Counter = standard_alias("Counter", _from_collections, 1)
DefaultDict = standard_alias("DefaultDict", _from_collections, 2)
Deque = standard_alias("Deque", _from_collections, 1)
OrderedDict = standard_alias("OrderedDict", _from_collections, 2)

Match = standard_alias("Match", _from_re, 1)
Pattern = standard_alias("Pattern", _from_re, 1)

AsyncContextManager = standard_alias(
    "AsyncContextManager", _from_context_managers, 2, (bool | None,)
)
ContextManager = standard_alias("ContextManager", _from_context_managers, 2, (bool | None,))


class NewType(Joinable):
    def __init__(self, name: str, tp: object) -> None:
        self.__qualname__ = name
        self.__name__ = name.rpartition(".")[2]
        self.__module__ = calling_module()
        self.__supertype__ = tp

    def __call__(self, value: object, /) -> object:
        return value

    def __repr__(self) -> str:
        return f"{self.__module__}.{self.__qualname__}"

    def __reduce__(self) -> str:
        return self.__qualname__

    def __mro_entries__(self, bases: tuple) -> tuple:
        raise TypeError("Cannot subclass an instance of NewType.")


def cast(typ: object, val: object) -> object:
    return val


def assert_type(val: object, typ: object, /) -> object:
    return val


def assert_never(arg: object, /) -> None:
    shown = repr(arg)
    shown = shown if len(shown) <= 100 else f"{shown[:100]}..."
    raise AssertionError(f"Expected code to be unreachable, but got: {shown}")


def reveal_type(obj: object, /) -> object:
    import sys

    print(f"Runtime type is {type(obj).__name__!r}", file=sys.stderr)
    return obj


def _mark(target: object, name: str, value: object = True) -> object:
    try:
        setattr(target, name, value)
    except AttributeError, TypeError:
        pass
    return target


def final(f: object) -> object:
    return _mark(f, "__final__")


def override(method: object, /) -> object:
    return _mark(method, "__override__")


def no_type_check(arg: object) -> object:
    return _mark(arg, "__no_type_check__")


def dataclass_transform(
    *,
    eq_default: bool = True,
    order_default: bool = False,
    kw_only_default: bool = False,
    frozen_default: bool = False,
    field_specifiers: tuple = (),
    **kwargs: object,
) -> Callable:
    settings = {
        "eq_default": eq_default,
        "order_default": order_default,
        "kw_only_default": kw_only_default,
        "frozen_default": frozen_default,
        "field_specifiers": field_specifiers,
        "kwargs": kwargs,
    }
    return lambda target: _mark(target, "__dataclass_transform__", settings)


def _unimplemented_overload(*args: object, **kwds: object) -> None:
    raise NotImplementedError(
        "You should not call an overloaded function. A series of @overload-decorated functions "
        "outside a stub module should always be followed by an implementation that is not "
        "@overload-ed."
    )


def _overloads_of(func: Callable) -> dict:
    name = getattr(getattr(func, "__func__", func), "__qualname__", None)
    return state(overload).setdefault(name, {})


def overload(func: Callable) -> Callable:
    # By line, so that running a definition again replaces it.
    _overloads_of(func)[calling_line()] = func
    return _unimplemented_overload


def get_overloads(func: Callable) -> list:
    return list(_overloads_of(func).values())


def clear_overloads() -> None:
    state(overload).clear()
