"""Structural types: Protocol, and the protocols that `typing` defines."""

from _typing.forms import Generic
from _typing.hints import annotated_names
from abc import ABCMeta, abstractmethod

from _classes import inherits, own_attribute, own_attributes
from _core import MISSING, lookup
from _prelude.structure import has_methods
from _prelude.type_parameters import TypeVar

_NOT_MEMBERS = frozenset(
    [
        "__abstractmethods__",
        "__annotate__",
        "__annotations__",
        "__annotations_cache__",
        "__class_getitem__",
        "__dict__",
        "__doc__",
        "__firstlineno__",
        "__init__",
        "__match_args__",
        "__module__",
        "__new__",
        "__orig_bases__",
        "__parameters__",
        "__protocol_attrs__",
        "__slots__",
        "__static_attributes__",
        "__subclasshook__",
        "__type_params__",
        "__weakref__",
        "_abc_bases",
        "_abc_impl",
        "_is_protocol",
        "_is_runtime_protocol",
    ]
)

# Classes of other modules that a protocol may extend.
_ALLOWED_BASES = frozenset(
    [
        "AbstractAsyncContextManager",
        "AbstractContextManager",
        "AsyncIterable",
        "AsyncIterator",
        "Awaitable",
        "Buffer",
        "Callable",
        "Collection",
        "Container",
        "Hashable",
        "Iterable",
        "Iterator",
        "Reversible",
        "Sized",
    ]
)


def _is_structural(cls: type) -> bool:
    return cls is not Protocol and own_attribute(cls, "_is_protocol") is True


def _require_runtime_checkable(cls: type) -> None:
    if not getattr(cls, "_is_runtime_protocol", False):
        raise TypeError(
            "Instance and class checks can only be used with @runtime_checkable protocols"
        )


def _data_members(cls: type) -> list:
    return [name for name in cls.__protocol_attrs__ if not callable(getattr(cls, name, None))]


def _provides(protocol: type, name: str, value: object) -> bool:
    if value is None:
        return not callable(getattr(protocol, name, None))
    return value is not MISSING


class _ProtocolMeta(ABCMeta):
    __module__ = "typing"

    def __subclasscheck__(cls, other: type) -> bool:
        if cls is Protocol:
            return type.__subclasscheck__(cls, other)
        if isinstance(other, type) and _is_structural(cls):
            _require_runtime_checkable(cls)
            if data := _data_members(cls):
                raise TypeError(
                    "Protocols with non-method members don't support issubclass(). "
                    f"Non-method members: {repr(sorted(data))[1:-1]}."
                )
        return ABCMeta.__subclasscheck__(cls, other)

    def __instancecheck__(cls, instance: object) -> bool:
        if inherits(type(instance), cls) and getattr(cls, "_is_runtime_protocol", False):
            return True
        if not _is_structural(cls):
            return ABCMeta.__instancecheck__(cls, instance)
        _require_runtime_checkable(cls)
        if ABCMeta.__subclasscheck__(cls, type(instance)):
            return True
        return all(
            _provides(cls, name, _stored_attribute(instance, name))
            for name in cls.__protocol_attrs__
        )


def _stored_attribute(instance: object, name: str) -> object:
    """An attribute as it is stored, with no property or hook run."""
    if isinstance(instance, type):
        found = lookup(instance, name)
    else:
        try:
            found = object.__getattribute__(instance, "__dict__")[name]
        except AttributeError, KeyError:
            found = MISSING
    return lookup(type(instance), name) if found is MISSING else found


def _match_structure(cls: type, other: type) -> bool:
    return (_is_structural(cls) and has_methods(other, cls.__protocol_attrs__)) or NotImplemented


def _members(cls: type) -> set:
    names = set()
    for ancestor in cls.__mro__:
        if ancestor not in (Protocol, Generic, object):
            attributes = own_attributes(ancestor)
            names.update(attributes, annotated_names(attributes))
    return names - _NOT_MEMBERS


def _refuse_or_initialize(self: object, /, *args: object, **kwargs: object) -> None:
    """The __init__ of a protocol, which its implementations skip."""
    cls = type(self)
    if _is_structural(cls):
        raise TypeError("Protocols cannot be instantiated")
    for ancestor in cls.__mro__:
        initialize = own_attribute(ancestor, "__init__")
        if initialize is not MISSING and initialize is not _refuse_or_initialize:
            return initialize(self, *args, **kwargs)


class Protocol(Generic, metaclass=_ProtocolMeta):
    __module__ = "typing"
    __slots__ = ()
    _declares_parameters = True
    _is_protocol = True
    _is_runtime_protocol = False

    def __init_subclass__(cls, /, *args: object, **kwargs: object) -> None:
        super().__init_subclass__(*args, **kwargs)
        cls._is_protocol = Protocol in cls.__bases__
        if not cls._is_protocol:
            return
        for base in cls.__bases__:
            allowed = base in (object, Generic) or base.__name__ in _ALLOWED_BASES
            if not allowed and not getattr(base, "_is_protocol", False):
                raise TypeError(f"Protocols can only inherit from other protocols, got {base!r}")
        cls.__protocol_attrs__ = _members(cls)
        if own_attribute(cls, "__subclasshook__") is MISSING:
            cls.__subclasshook__ = classmethod(_match_structure)
        if cls.__init__ is object.__init__:
            cls.__init__ = _refuse_or_initialize


def runtime_checkable(cls: type) -> type:
    if not is_protocol(cls):
        raise TypeError(f"@runtime_checkable can be only applied to protocol classes, got {cls!r}")
    cls._is_runtime_protocol = True
    return cls


def is_protocol(tp: object, /) -> bool:
    return isinstance(tp, type) and _is_structural(tp)


def get_protocol_members(tp: object, /) -> frozenset:
    if not is_protocol(tp):
        raise TypeError(f"{tp!r} is not a Protocol")
    return frozenset(tp.__protocol_attrs__)


def _supporting(stem: str, base: object = Protocol) -> type:
    """The protocol of the one special method __stem__."""

    namespace = {
        "__module__": "typing",
        "__slots__": (),
        "__orig_bases__": (base,),
        f"__{stem}__": abstractmethod(lambda self, *args: None),
    }
    return runtime_checkable(_ProtocolMeta(f"Supports{stem.title()}", (Protocol,), namespace))


_Result = TypeVar("T", covariant=True)

SupportsAbs = _supporting("abs", Protocol[_Result])
SupportsBytes = _supporting("bytes")
SupportsComplex = _supporting("complex")
SupportsFloat = _supporting("float")
SupportsIndex = _supporting("index")
SupportsInt = _supporting("int")
SupportsRound = _supporting("round", Protocol[_Result])
