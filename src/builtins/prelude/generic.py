"""`list[int]`, unions, and the handling of type arguments that `typing` shares with them."""

from _classes import Union, make_union

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _typing.forms import BaseAlias
    from collections.abc import Iterable, Iterator
    from typing import Self

NoneType = type(None)

# What an alias answers for itself, and does not ask of its origin.
_OWN_ATTRIBUTES = frozenset({"__bases__", "__copy__", "__deepcopy__"})


def type_repr(argument: object, none: str = "None") -> str:
    """`none` is how to spell NoneType, on which `typing` and the builtins differ."""
    if argument is ...:
        return "..."
    if argument is NoneType:
        return none
    if type(argument) is list:
        return f"[{join_reprs(argument, none=none)}]"
    if hasattr(argument, "__origin__") and hasattr(argument, "__args__"):
        return repr(argument)
    name = getattr(argument, "__qualname__", None)
    module = getattr(argument, "__module__", None)
    if name is None or module is None:
        return repr(argument)
    return name if module == "builtins" else f"{module}.{name}"


def join_reprs(arguments: Iterable, separator: str = ", ", none: str = "None") -> str:
    return separator.join([type_repr(argument, none) for argument in arguments])


def as_tuple(item: object) -> tuple:
    return item if isinstance(item, tuple) else (item,)


def as_type(argument: object) -> object:
    """None as NoneType, and a string as a forward reference."""
    if argument is None:
        return NoneType
    if isinstance(argument, str):
        from _prelude.forward_references import ForwardRef

        return ForwardRef(argument)
    return argument


def without_repeats(items: list) -> list:
    try:
        return list(dict.fromkeys(items))
    except TypeError:
        return [item for at, item in enumerate(items) if item not in items[:at]]


def parameters_in(arguments: Iterable) -> tuple:
    """The type variables that `arguments` mention, in order of first mention."""
    found = []
    for argument in arguments:
        if isinstance(argument, type):
            continue
        if isinstance(argument, (tuple, list)):
            found += parameters_in(argument)
        elif is_type_variable(argument):
            found.append(argument)
        else:
            found += getattr(argument, "__parameters__", ())
    return tuple(dict.fromkeys(found))


def is_type_variable(candidate: object) -> bool:
    from _prelude.type_parameters import ParamSpec, TypeVar, TypeVarTuple

    return isinstance(candidate, (TypeVar, ParamSpec, TypeVarTuple))


def specialize(alias: GenericAlias | Union | BaseAlias, arguments: tuple, item: object) -> tuple:
    """`arguments`, with the type variables of `alias` replaced as `alias[item]` asks."""
    from _prelude.substitution import bind, substitute

    if not alias.__parameters__:
        raise TypeError(f"{alias!r} is not a generic class")
    return substitute(arguments, bind(alias, alias.__parameters__, as_tuple(item)))


def describes_parameters(argument: object) -> bool:
    """Whether `argument` stands for a callable's whole parameter list."""
    if argument is ... or isinstance(argument, (list, tuple)):
        return True
    if isinstance(argument, type):
        return False
    return type(argument).__name__ == "ParamSpec" or getattr(argument, "_name", "") == "Concatenate"


def flatten_signature(item: object) -> tuple:
    """The __args__ of Callable[item]: the parameters and then the result."""
    if not isinstance(item, tuple) or len(item) != 2:
        raise TypeError("Callable must be used as Callable[[arg, ...], result].")
    parameters, result = item
    while isinstance(parameters, (list, tuple)):
        if len(parameters) != 1 or not describes_parameters(parameters[0]):
            return (*parameters, result)
        parameters = parameters[0]
    return parameters, result


def unflatten_signature(arguments: tuple) -> tuple:
    if len(arguments) == 2 and describes_parameters(arguments[0]):
        return arguments
    return list(arguments[:-1]), arguments[-1]


def callable_repr(name: str, arguments: tuple, none: str = "None") -> str:
    return f"{name}[{join_reprs(unflatten_signature(arguments), none=none)}]"


def refuse_as_base(self: object, bases: tuple) -> tuple:
    raise TypeError(f"Cannot subclass {self!r}")


def instantiate(alias: GenericAlias | BaseAlias, args: tuple, kwargs: dict) -> object:
    instance = alias.__origin__(*args, **kwargs)
    try:
        instance.__orig_class__ = alias
    except Exception:  # noqa: BLE001, S110
        pass
    return instance


class GenericAlias:
    __module__ = "types"
    __slots__ = ("__args__", "__origin__", "__unpacked__")

    def __new__(cls, origin: type, args: object, /) -> Self:
        self = object.__new__(cls)
        self.__origin__ = origin
        self.__args__ = as_tuple(args)
        self.__unpacked__ = False
        return self

    @property
    def __parameters__(self) -> tuple:
        return parameters_in(self.__args__)

    def __getattr__(self, name: str) -> object:
        if name in _OWN_ATTRIBUTES or name in GenericAlias.__slots__:
            raise AttributeError(f"'types.GenericAlias' object has no attribute '{name}'")
        return getattr(self.__origin__, name)

    def __repr__(self) -> str:
        star = "*" if self.__unpacked__ else ""
        listed = join_reprs(self.__args__) or "()"
        return f"{star}{type_repr(self.__origin__)}[{listed}]"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, GenericAlias):
            return NotImplemented
        return (
            self.__origin__ == other.__origin__
            and self.__args__ == other.__args__
            and self.__unpacked__ == other.__unpacked__
        )

    def __hash__(self) -> int:
        return hash((self.__origin__, self.__args__))

    def __getitem__(self, item: object) -> Self:
        made = GenericAlias.__new__(
            type(self), self.__origin__, specialize(self, self.__args__, item)
        )
        made.__unpacked__ = self.__unpacked__
        return made

    def __iter__(self) -> Iterator:
        starred = GenericAlias(self.__origin__, self.__args__)
        starred.__unpacked__ = True
        return iter((starred,))

    def __call__(self, /, *args: object, **kwargs: object) -> object:
        return instantiate(self, args, kwargs)

    def __mro_entries__(self, bases: tuple) -> tuple:
        return (self.__origin__,)

    def __or__(self, other: object) -> object:
        return either(self, other)

    def __ror__(self, other: object) -> object:
        return either(other, self)

    def __instancecheck__(self, instance: object) -> bool:
        raise TypeError("isinstance() argument 2 cannot be a parameterized generic")

    def __subclasscheck__(self, cls: type) -> bool:
        raise TypeError("issubclass() argument 2 cannot be a parameterized generic")

    def __reduce__(self) -> tuple:
        return type(self), (self.__origin__, self.__args__)


def alias(cls: type, item: object) -> GenericAlias:
    return GenericAlias(cls, item)


def union_of(options: Iterable) -> object:
    """Flattens, and drops repeats. One option is its own union."""
    flat = []
    for option in options:
        if type(option) is Union:
            flat += option.__args__
        elif type(option) is tuple:
            raise TypeError(f"Union[arg, ...]: each arg must be a type. Got {option!r}.")
        else:
            flat.append(as_type(option))
    flat = without_repeats(flat)
    return flat[0] if len(flat) == 1 else make_union(tuple(flat))


class Joinable:
    """Something that `|` makes a union of."""

    __slots__ = ()

    def __or__(self, other: object) -> object:
        return union_of((self, other))

    def __ror__(self, other: object) -> object:
        return union_of((other, self))


def either(left: object, right: object) -> object:
    """`left | right`, where one of them is a class, an alias or a union."""
    if type(left) is not Union and type(right) is not Union:
        for side in (left, right):
            if side is not None and not isinstance(side, (type, GenericAlias)):
                return NotImplemented
    return union_of((left, right))


def either_reflected(right: object, left: object) -> object:
    return either(left, right)


def subscript_union(cls: type, item: object) -> object:
    if type(item) is tuple and not item:
        raise TypeError("Cannot take a Union of no types.")
    return union_of(as_tuple(item))


def specialize_union(self: Union, item: object) -> object:
    return union_of(specialize(self, self.__args__, item))


def union_parameters(self: Union) -> tuple:
    return parameters_in(self.__args__)


def union_repr(self: Union) -> str:
    return join_reprs(self.__args__, " | ")


def union_equal(self: Union, other: object) -> bool:
    if type(other) is not Union:
        return NotImplemented
    ours, theirs = self.__args__, other.__args__
    return len(ours) == len(theirs) and all(option in theirs for option in ours)


def reduce_union(self: Union) -> tuple:
    return union_of, (self.__args__,)


def union_hash(self: Union) -> int:
    return hash(frozenset(self.__args__))
