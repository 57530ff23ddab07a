"""Type variables and aliases, made by syntax or through `typing`, which exports them."""

from _core import is_frozen
from _prelude.classes import build_class
from _prelude.generic import GenericAlias, Joinable, as_type

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator


class NoDefaultType:
    __module__ = "builtins"
    __slots__ = ()

    def __repr__(self) -> str:
        return "typing.NoDefault"

    def __reduce__(self) -> str:
        return "NoDefault"


NoDefault = NoDefaultType()


class _Deferred:
    """A value that is written in the source but not evaluated before it is wanted."""

    __slots__ = ("evaluate",)

    def __init__(self, evaluate: Callable[[], object]) -> None:
        self.evaluate = evaluate


def _lazy(slot: str) -> property:
    def get(self: object) -> object:
        value = getattr(self, slot)
        if type(value) is _Deferred:
            value = value.evaluate()
            if not is_frozen(self):
                setattr(self, slot, value)
        return value

    return property(get)


class _Named(Joinable):
    """Stands for a type under a name."""

    def __repr__(self) -> str:
        return self.__name__

    def __reduce__(self) -> str:
        return self.__name__

    def __mro_entries__(self, bases: tuple) -> tuple:
        raise TypeError(f"Cannot subclass an instance of {type(self).__name__}")


class _Variable(_Named):
    __default__ = _lazy("_default")

    def __init__(self, name: str, *, default: object = NoDefault) -> None:
        if not isinstance(name, str):
            raise TypeError(
                f"{type(self).__name__.lower()}() argument 'name' must be str, "
                f"not {type(name).__name__}"
            )
        self.__name__ = name
        self._default = default

    def has_default(self) -> bool:
        return self._default is not NoDefault


class _VariableWithVariance(_Variable):
    __bound__ = _lazy("_bound")

    def __init__(
        self,
        name: str,
        *,
        bound: object = None,
        default: object = NoDefault,
        covariant: bool = False,
        contravariant: bool = False,
        infer_variance: bool = False,
    ) -> None:
        super().__init__(name, default=default)
        if covariant and contravariant:
            raise ValueError("Bivariant types are not supported.")
        if infer_variance and (covariant or contravariant):
            raise ValueError("Variance cannot be specified with infer_variance.")
        self._bound = None if bound is None else as_type(bound)
        self.__covariant__ = bool(covariant)
        self.__contravariant__ = bool(contravariant)
        self.__infer_variance__ = bool(infer_variance)

    def __repr__(self) -> str:
        if self.__infer_variance__:
            return self.__name__
        sign = "+" if self.__covariant__ else "-" if self.__contravariant__ else "~"
        return sign + self.__name__


class TypeVar(_VariableWithVariance):
    __module__ = "typing"
    __constraints__ = _lazy("_constraints")

    def __init__(self, name: str, *constraints: object, **options: object) -> None:
        super().__init__(name, **options)
        if len(constraints) == 1:
            raise TypeError("A single constraint is not allowed")
        if constraints and self._bound is not None:
            raise TypeError("Constraints cannot be combined with bound=...")
        self._constraints = constraints


class _ParamSpecPart:
    def __init__(self, origin: object) -> None:
        self.__origin__ = origin

    def __eq__(self, other: object) -> bool:
        if type(other) is not type(self):
            return NotImplemented
        return self.__origin__ == other.__origin__

    def __hash__(self) -> int:
        return hash(self.__origin__)


class ParamSpecArgs(_ParamSpecPart):
    __module__ = "typing"

    def __repr__(self) -> str:
        return f"{self.__origin__.__name__}.args"


class ParamSpecKwargs(_ParamSpecPart):
    __module__ = "typing"

    def __repr__(self) -> str:
        return f"{self.__origin__.__name__}.kwargs"


class ParamSpec(_VariableWithVariance):
    __module__ = "typing"
    args = property(ParamSpecArgs)
    kwargs = property(ParamSpecKwargs)


class TypeVarTuple(_Variable):
    __module__ = "typing"

    def __iter__(self) -> Iterator:
        from typing import Unpack

        return iter((Unpack[self],))


def _as_arguments(parameters: tuple) -> tuple:
    """Type parameters as a subscript lists them: a TypeVarTuple is unpacked."""
    return tuple([next(iter(each)) if type(each) is TypeVarTuple else each for each in parameters])


class TypeAliasType(_Named):
    __module__ = "typing"
    __value__ = _lazy("_value")

    def __init__(self, name: str, value: object, *, type_params: tuple = ()) -> None:
        if not isinstance(type_params, tuple):
            raise TypeError("type_params must be a tuple")
        self.__name__ = name
        self.__type_params__ = type_params
        self._value = value

    @property
    def __parameters__(self) -> tuple:
        return _as_arguments(self.__type_params__)

    def __getitem__(self, arguments: object) -> GenericAlias:
        if not self.__type_params__:
            raise TypeError("Only generic type aliases are subscriptable")
        return GenericAlias(self, arguments)


def new_type_parameter(
    name: str,
    stars: int,
    bound: Callable | None,
    constraints: Callable | None,
    default: Callable | None,
) -> _Variable:
    """Each of the last three is None, or a function that gives the value."""
    if stars == 1:
        variable = TypeVarTuple(name)
    else:
        variable = (ParamSpec if stars else TypeVar)(name, infer_variance=True)
    for slot, evaluate in (("_bound", bound), ("_constraints", constraints), ("_default", default)):
        if evaluate is not None:
            setattr(variable, slot, _Deferred(evaluate))
    return variable


def new_type_alias(name: str, parameters: tuple, value: Callable[[], object]) -> TypeAliasType:
    return TypeAliasType(name, _Deferred(value), type_params=parameters)


def build_generic_class(
    parameters: tuple,
    body: Callable[[dict], object],
    name: str,
    /,
    *bases: object,
    **keywords: object,
) -> type:
    from typing import Generic

    def generic_body(namespace: dict) -> None:
        namespace["__type_params__"] = parameters
        body(namespace)

    return build_class(generic_body, name, *bases, Generic[_as_arguments(parameters)], **keywords)
