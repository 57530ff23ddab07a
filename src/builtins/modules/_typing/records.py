"""NamedTuple and TypedDict."""

from _typing.forms import AnnotatedAlias, Generic, TypingAlias, class_parameters
from _typing.hints import annotated_names, annotations_so_far

from _classes import calling_module, own_attribute, set_own_attribute
from _core import MISSING, special_method
from _prelude.generic import as_type
from _prelude.introspection import annotate_function

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping

_RESERVED = frozenset(
    [
        "__new__",
        "__init__",
        "__slots__",
        "__getnewargs__",
        "_fields",
        "_field_defaults",
        "_make",
        "_replace",
        "_asdict",
        "_source",
    ]
)


def _make_tuple_class(name: str, fields: list, defaults: list, module: str) -> type:
    from collections import namedtuple

    return namedtuple(name, fields, defaults=defaults, module=module)


def _defaults_of(fields: list, namespace: dict) -> list:
    defaulted = []
    for field in fields:
        if field in namespace:
            defaulted.append(field)
        elif defaulted:
            from _prelude.wording import plural

            raise TypeError(
                f"Non-default namedtuple field {field} cannot follow default "
                f"{plural(len(defaulted), 'field')} {', '.join(defaulted)}"
            )
    return [namespace[field] for field in defaulted]


class NamedTupleMeta(type):
    __module__ = "typing"

    def __new__(metaclass, name: str, bases: tuple, namespace: dict) -> type:
        if any(base is not _NamedTupleBase and base is not Generic for base in bases):
            raise TypeError("can only inherit from a NamedTuple type and Generic")
        if "__classcell__" in namespace:
            raise TypeError(
                "uses of super() and __class__ are unsupported in methods of NamedTuple subclasses"
            )
        fields = annotated_names(namespace)
        defaults = _defaults_of(fields, namespace)
        cls = _make_tuple_class(name, fields, defaults, namespace.get("__module__"))
        for key, value in namespace.items():
            if key in _RESERVED:
                raise AttributeError(f"Cannot overwrite NamedTuple attribute {key}")
            if key == "__qualname__":
                cls.__qualname__ = value
            elif key not in fields and (key != "__doc__" or value is not None):
                set_own_attribute(cls, key, value)
                if (tell_name := special_method(value, "__set_name__")) is not MISSING:
                    tell_name(cls, key)
        if "__annotations__" in namespace:
            cls.__new__.__annotations__ = namespace["__annotations__"]
        else:
            cls.__new__.__annotate__ = annotate_function(cls)
        if Generic in bases:
            cls.__parameters__ = class_parameters(namespace["__orig_bases__"])
        return cls


_NamedTupleBase = type.__new__(NamedTupleMeta, "NamedTuple", (), {})


def NamedTuple(
    typename: str, fields: Iterable[tuple[str, object]] | None = None, /, **kwargs: object
) -> type:
    if fields is not None and kwargs:
        raise TypeError("Either list of fields or keywords can be provided to NamedTuple, not both")
    types = [(name, as_type(hint)) for name, hint in fields or kwargs.items()]
    cls = _make_tuple_class(typename, [name for name, _ in types], [], calling_module())
    cls.__annotations__ = cls.__new__.__annotations__ = dict(types)
    cls.__orig_bases__ = (NamedTuple,)
    return cls


NamedTuple.__module__ = "typing"
NamedTuple.__mro_entries__ = lambda bases: (_NamedTupleBase,)


def _qualifiers(hint: object) -> list:
    """The names of the forms that wrap the type of a key, such as Required."""
    names = []
    while isinstance(hint, TypingAlias):
        if not isinstance(hint, AnnotatedAlias):
            if hint.__name__ not in ("Required", "NotRequired", "ReadOnly"):
                break
            names.append(hint.__name__)
        hint = hint.__args__[0]
    return names


def _keys(cls: type) -> dict:
    """Each key's type and whether it is required. Evaluated late, so a type may name its class."""
    parents, body = own_attribute(cls, "_declaration")
    keys = {}
    for parent in parents:
        keys.update(_keys(parent))
    for key, hint in annotations_so_far(body).items():
        qualifiers = _qualifiers(hint)
        required = "Required" in qualifiers or (cls.__total__ and "NotRequired" not in qualifiers)
        keys[key] = as_type(hint), bool(required)
    return keys


def _keys_where(test: Callable[[object, bool], bool]) -> property:
    return property(lambda cls: frozenset([key for key, row in _keys(cls).items() if test(*row)]))


class _TypedDictMeta(type):
    __module__ = "typing"

    def __new__(metaclass, name: str, bases: tuple, namespace: dict, total: bool = True) -> type:
        parents = [base for base in bases if base is not Generic]
        if not all(isinstance(parent, _TypedDictMeta) for parent in parents):
            raise TypeError(
                "cannot inherit from both a TypedDict type and a non-TypedDict base class"
            )
        attributes = dict(namespace)
        body = {
            key: attributes.pop(key)
            for key in ("__annotate__", "__annotations__")
            if key in namespace
        }
        attributes["_declaration"] = parents, body
        attributes["__total__"] = total
        is_generic = any(issubclass(base, Generic) for base in bases)
        return type.__new__(metaclass, name, (Generic, dict) if is_generic else (dict,), attributes)

    def __call__(cls, /, *args: object, **kwargs: object) -> dict:
        return dict(*args, **kwargs)

    def __subclasscheck__(cls, other: type) -> bool:
        raise TypeError("TypedDict does not support instance and class checks")

    __instancecheck__ = __subclasscheck__
    __annotations__ = property(lambda cls: {key: row[0] for key, row in _keys(cls).items()})
    __required_keys__ = _keys_where(lambda hint, required: required)
    __optional_keys__ = _keys_where(lambda hint, required: not required)
    __readonly_keys__ = _keys_where(lambda hint, required: "ReadOnly" in _qualifiers(hint))
    __mutable_keys__ = _keys_where(lambda hint, required: "ReadOnly" not in _qualifiers(hint))


_TypedDictBase = _TypedDictMeta("TypedDict", (), {})


def TypedDict(
    typename: str, fields: Mapping[str, object] | None = None, /, *, total: bool = True
) -> type:
    namespace = {
        "__annotations__": dict(fields or {}),
        "__module__": calling_module(),
        "__orig_bases__": (TypedDict,),
    }
    return _TypedDictMeta(typename, (), namespace, total=total)


TypedDict.__module__ = "typing"
TypedDict.__mro_entries__ = lambda bases: (_TypedDictBase,)


def is_typeddict(tp: object) -> bool:
    return isinstance(tp, _TypedDictMeta)
