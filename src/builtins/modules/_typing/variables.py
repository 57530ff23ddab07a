"""Type variables, and the parts of `typing` that are made of them."""

from _typing.forms import Generic

from _prelude.forward_references import ForwardRef
from _prelude.type_parameters import (
    NoDefault,
    ParamSpec,
    ParamSpecArgs,
    ParamSpecKwargs,
    TypeAliasType,
    TypeVar,
    TypeVarTuple,
)

__all__ = [
    "IO",
    "AnyStr",
    "BinaryIO",
    "ForwardRef",
    "NoDefault",
    "ParamSpec",
    "ParamSpecArgs",
    "ParamSpecKwargs",
    "TextIO",
    "TypeAliasType",
    "TypeVar",
    "TypeVarTuple",
]

AnyStr = TypeVar("AnyStr", bytes, str)


class IO(Generic[AnyStr]):
    __module__ = "typing"
    __slots__ = ()


class BinaryIO(IO[bytes]):
    __module__ = "typing"
    __slots__ = ()


class TextIO(IO[str]):
    __module__ = "typing"
    __slots__ = ()
