"""The objects that `typing` makes by subscripting: special forms, their aliases, and Generic."""

from _classes import Union, own_attribute
from _core import MISSING
from _prelude.generic import (
    GenericAlias,
    Joinable,
    as_tuple,
    as_type,
    callable_repr,
    flatten_signature,
    instantiate,
    is_type_variable,
    join_reprs,
    parameters_in,
    refuse_as_base,
    specialize,
    type_repr,
    unflatten_signature,
    union_of,
    without_repeats,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Hashable, Iterator
    from typing import NoReturn


def _is_dunder(name: str) -> bool:
    return name.startswith("__") and name.endswith("__")


def checked(argument: object, complaint: str) -> object:
    if type(argument) is tuple:
        raise TypeError(f"{complaint} Got {argument!r}.")
    return as_type(argument)


class _SpecialForm(Joinable):
    __module__ = "typing"

    def __init__(self, name: str, subscript: Callable | None = None) -> None:
        self._name = self.__name__ = self.__qualname__ = name
        self._subscript = subscript

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __reduce__(self) -> str:
        return self._name

    def __getitem__(self, item: object) -> object:
        if self._subscript is None:
            raise TypeError(f"{self} is not subscriptable")
        return self._subscript(self, item)

    def __call__(self, *args: object, **kwargs: object) -> NoReturn:
        raise TypeError(f"Cannot instantiate {self!r}")

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError(f"{self} cannot be used with isinstance()")

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError(f"{self} cannot be used with issubclass()")

    __mro_entries__ = refuse_as_base


class BaseAlias(Joinable):
    """Stands in for `__origin__`. `_name` is its name in `typing`, or None for a guest's class."""

    def __getattr__(self, name: str) -> object:
        if name in ("__name__", "__qualname__"):
            return self._name or self.__origin__.__name__
        if _is_dunder(name) or name == "_name":
            raise AttributeError(name)
        return getattr(self.__origin__, name)

    def __call__(self, /, *args: object, **kwargs: object) -> object:
        if self._name in ("List", "Dict", "Set", "FrozenSet", "Tuple", "Type"):
            raise TypeError(
                f"Type {self._name} cannot be instantiated; "
                f"use {self.__origin__.__name__}() instead"
            )
        return instantiate(self, args, kwargs)

    def __instancecheck__(self, instance: object) -> bool:
        return self.__subclasscheck__(type(instance))

    def __mro_entries__(self, bases: tuple) -> tuple:
        origin = self.__origin__
        if not isinstance(origin, type):
            refuse_as_base(self, bases)
        later = bases[[base is self for base in bases].index(True) + 1 :]
        if origin is Generic:
            brought = [base for base in bases if getattr(base, "__name__", "") == "Protocol"]
            return (
                () if brought or any(isinstance(base, BaseAlias) for base in later) else (origin,)
            )
        entries = () if origin in bases else (origin,)
        if self._name is None or any(_brings_generic(base) for base in later):
            return entries
        return (*entries, Generic)


def _brings_generic(base: object) -> bool:
    return isinstance(base, BaseAlias) or (isinstance(base, type) and issubclass(base, Generic))


class _GenericAlias(BaseAlias):
    __module__ = "typing"

    def __init__(self, origin: object, arguments: tuple, name: str | None = None) -> None:
        self._name = name
        self.__origin__ = origin
        self.__args__ = arguments

    @property
    def __parameters__(self) -> tuple:
        return parameters_in(self.__args__)

    def copy_with(self, arguments: tuple) -> _GenericAlias:
        return type(self)(self.__origin__, tuple(arguments), self._name)

    def _identity(self) -> Hashable:
        return self.__origin__, self.__args__

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, _GenericAlias):
            return NotImplemented
        return self._identity() == other._identity()

    def __hash__(self) -> int:
        return hash(self._identity())

    def __repr__(self) -> str:
        name = type_repr(self.__origin__) if self._name is None else f"typing.{self._name}"
        shown = [list(each) if type(each) is tuple else each for each in self.__args__]
        return f"{name}[{join_reprs(shown, none='NoneType') or '()'}]"

    def __reduce__(self) -> tuple:
        return type(self), (self.__origin__, self.__args__, self._name)

    def __getitem__(self, item: object) -> _GenericAlias:
        return self.copy_with(specialize(self, self.__args__, item))

    def __iter__(self) -> Iterator:
        return iter((Unpack[self],))

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError("Subscripted generics cannot be used with class and instance checks")


class _CallableGenericAlias(_GenericAlias):
    __module__ = "typing"

    def copy_with(self, arguments: tuple) -> _GenericAlias:
        return super().copy_with(flatten_signature((arguments[:-1], arguments[-1])))

    def __repr__(self) -> str:
        return callable_repr("typing.Callable", self.__args__, "NoneType")


class _LiteralGenericAlias(_GenericAlias):
    __module__ = "typing"

    def _identity(self) -> Hashable:
        return frozenset([(type(value), value) for value in self.__args__])

    def __repr__(self) -> str:
        return f"typing.Literal[{', '.join([repr(value) for value in self.__args__])}]"


class _AnnotatedAlias(_GenericAlias):
    __module__ = "typing"

    def __init__(self, origin: object, metadata: tuple) -> None:
        if isinstance(origin, _AnnotatedAlias):
            origin, metadata = origin.__origin__, origin.__metadata__ + metadata
        super().__init__(origin, (origin,), "Annotated")
        self.__metadata__ = metadata

    def copy_with(self, arguments: tuple) -> _GenericAlias:
        return _AnnotatedAlias(arguments[0], self.__metadata__)

    def _identity(self) -> Hashable:
        return "Annotated", self.__origin__, self.__metadata__

    def __repr__(self) -> str:
        metadata = ", ".join([repr(item) for item in self.__metadata__])
        return f"typing.Annotated[{type_repr(self.__origin__, 'NoneType')}, {metadata}]"

    def __reduce__(self) -> tuple:
        return _AnnotatedAlias, (self.__origin__, self.__metadata__)

    def __mro_entries__(self, bases: tuple) -> tuple:
        return (self.__origin__,)


AnnotatedAlias = _AnnotatedAlias
TypingAlias = _GenericAlias


class _SpecialGenericAlias(BaseAlias):
    """`List` and the like. `find_origin` lets the origin's module stay unloaded until needed."""

    __module__ = "typing"

    def __init__(
        self, name: str, find_origin: Callable[[str], type], count: int | None, defaults: tuple = ()
    ) -> None:
        self._name = name
        self._find_origin = find_origin
        self._count = count
        self._defaults = defaults

    @property
    def __origin__(self) -> type:
        return self._find_origin(self._name)

    def __repr__(self) -> str:
        return f"typing.{self._name}"

    def __reduce__(self) -> str:
        return self._name

    def __getitem__(self, item: object) -> _GenericAlias:
        if self._name == "Callable":
            arguments = tuple([as_type(each) for each in flatten_signature(item)])
            return _CallableGenericAlias(self.__origin__, arguments, self._name)
        complaint = "Parameters to generic types must be types."
        arguments = tuple([checked(each, complaint) for each in as_tuple(item)])
        if self._count is not None and len(arguments) != self._count:
            arguments += self._defaults_after(len(arguments))
        return _GenericAlias(self.__origin__, arguments, self._name)

    def _defaults_after(self, given: int) -> tuple:
        fewest = self._count - len(self._defaults)
        if fewest <= given < self._count:
            return self._defaults[given - fewest :]
        if self._count == 0:
            raise TypeError(f"{self} is not a generic class")
        expected = f"at least {fewest}" if self._defaults else self._count
        raise TypeError(
            f"Too {'many' if given > self._count else 'few'} arguments for {self}; "
            f"actual {given}, expected {expected}"
        )

    def __subclasscheck__(self, cls: type) -> bool:
        origin = cls.__origin__ if isinstance(cls, _SpecialGenericAlias) else cls
        return issubclass(origin, self.__origin__)


standard_alias = _SpecialGenericAlias
special_form = _SpecialForm


def wrap_one(form: _SpecialForm, item: object) -> _GenericAlias:
    return _GenericAlias(form, (checked(item, f"{form} accepts only single type."),))


def _optional(form: _SpecialForm, item: object) -> object:
    return union_of((checked(item, f"{form} requires a single type."), None))


def _literal(form: _SpecialForm, item: object) -> _GenericAlias:
    typed = []
    for given in as_tuple(item):
        for value in given.__args__ if isinstance(given, _LiteralGenericAlias) else (given,):
            typed.append((type(value), value))
    return _LiteralGenericAlias(form, tuple([value for _, value in without_repeats(typed)]))


def _annotated(form: _SpecialForm, item: object) -> _GenericAlias:
    if not isinstance(item, tuple) or len(item) < 2:
        raise TypeError(
            "Annotated[...] should be used with at least two arguments (a type and an annotation)."
        )
    return _AnnotatedAlias(checked(item[0], "Annotated[t, ...]: t must be a type."), item[1:])


def _concatenate(form: _SpecialForm, item: object) -> _GenericAlias:
    return _GenericAlias(form, tuple([as_type(each) for each in as_tuple(item)]), form._name)


Annotated = _SpecialForm("Annotated", _annotated)
Concatenate = _SpecialForm("Concatenate", _concatenate)
Literal = _SpecialForm("Literal", _literal)
Optional = _SpecialForm("Optional", _optional)
Unpack = _SpecialForm("Unpack", wrap_one)


def _is_declaration(cls: type) -> bool:
    """Whether subscripting `cls` declares type variables, as Generic and Protocol do."""
    return cls is Generic or own_attribute(cls, "_declares_parameters") is True


class Generic:
    __module__ = "typing"
    __slots__ = ()

    def __class_getitem__(cls, item: object) -> _GenericAlias:
        arguments = as_tuple(item)
        if _is_declaration(cls):
            _check_declaration(cls.__name__, arguments)
            return _GenericAlias(cls, arguments)
        from _prelude.substitution import bind, spread

        if not cls.__parameters__:
            raise TypeError(f"{cls} is not a generic class")
        bound = bind(cls, cls.__parameters__, arguments)
        return _GenericAlias(cls, spread(bound, cls.__parameters__))

    def __init_subclass__(cls, /, *args: object, **kwargs: object) -> None:
        super().__init_subclass__(*args, **kwargs)
        written = own_attribute(cls, "__orig_bases__")
        written = cls.__bases__ if written is MISSING else written
        if Generic in written and not _is_declaration(cls):
            raise TypeError("Cannot inherit from plain Generic")
        cls.__parameters__ = class_parameters(written)


def _check_declaration(name: str, arguments: tuple) -> None:
    if not arguments:
        raise TypeError(f"Parameter list to {name}[...] cannot be empty")
    for argument in arguments:
        if not is_type_variable(argument) and getattr(argument, "__origin__", None) is not Unpack:
            raise TypeError(
                f"Parameters to {name}[...] must all be type variables "
                "or parameter specification variables."
            )
    if len(set(arguments)) < len(arguments):
        raise TypeError(f"Parameters to {name}[...] must all be unique")


def class_parameters(bases: tuple) -> tuple:
    """The type variables of a class whose statement lists `bases`."""
    used = parameters_in(bases)
    declarations = [
        base
        for base in bases
        if type(base) is _GenericAlias
        and isinstance(base.__origin__, type)
        and _is_declaration(base.__origin__)
    ]
    if not declarations:
        return used
    if [base.__origin__ for base in declarations].count(Generic) > 1:
        raise TypeError("Cannot inherit from Generic[...] multiple times.")
    declared = declarations[-1].__parameters__
    if stray := [parameter for parameter in used if parameter not in declared]:
        raise TypeError(
            f"Some type variables ({join_reprs(stray)}) are not listed in "
            f"{declarations[-1].__name__}[{join_reprs(declared)}]"
        )
    return declared


def get_origin(tp: object) -> object:
    if isinstance(tp, _AnnotatedAlias):
        return Annotated
    if tp is Generic:
        return Generic
    if isinstance(tp, (BaseAlias, GenericAlias, Union)):
        return tp.__origin__
    return tp.__origin__ if type(tp).__name__ in ("ParamSpecArgs", "ParamSpecKwargs") else None


def get_args(tp: object) -> tuple:
    if isinstance(tp, _AnnotatedAlias):
        return (tp.__origin__, *tp.__metadata__)
    if not isinstance(tp, (_GenericAlias, GenericAlias, Union)):
        return ()
    if type_repr(tp.__origin__) == "collections.abc.Callable":
        return unflatten_signature(tp.__args__)
    return tp.__args__
