"""Fields, and finding them in a class's annotations."""

from _classes import (
    MappingProxyType,
    MemberDescriptorType,
    generic_alias,
    own_attribute,
    own_attributes,
)
from _core import MISSING as ABSENT
from _core import lookup, special_method
from _prelude.annotations import evaluate_leniently, sources

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__name__ = "dataclasses"

_NO_METADATA = MappingProxyType({})


class _MISSING_TYPE:
    """The type of MISSING, which stands for an option that was not given."""


class _KW_ONLY_TYPE:
    """The type of KW_ONLY, the annotation after which fields are keyword-only."""


class Marker:
    def __init__(self, name: str) -> None:
        self.name = name

    def __repr__(self) -> str:
        return self.name


MISSING = _MISSING_TYPE()
KW_ONLY = _KW_ONLY_TYPE()
STORED = Marker("_FIELD")
CLASS_VARIABLE = Marker("_FIELD_CLASSVAR")
INIT_VARIABLE = Marker("_FIELD_INITVAR")
_KINDS_BY_NAME = {"ClassVar": CLASS_VARIABLE, "InitVar": INIT_VARIABLE, "KW_ONLY": KW_ONLY}


class InitVar:
    """Annotates a parameter of __init__ that is passed to __post_init__ and not stored."""

    __slots__ = ("type",)

    def __init__(self, type: object) -> None:
        self.type = type

    def __repr__(self) -> str:
        shown = self.type.__name__ if isinstance(self.type, type) else repr(self.type)
        return f"dataclasses.InitVar[{shown}]"

    def __class_getitem__(cls, type: object) -> InitVar:
        return InitVar(type)


class Field:
    __slots__ = (  # noqa: RUF023
        "name",
        "type",
        "default",
        "default_factory",
        "init",
        "repr",
        "hash",
        "compare",
        "metadata",
        "kw_only",
        "doc",
        "_field_type",
    )

    def __init__(
        self,
        default: object,
        default_factory: Callable[[], object],
        init: bool,
        repr: bool,
        hash: bool | None,
        compare: bool,
        metadata: dict | None,
        kw_only: bool,
        doc: str | None,
    ) -> None:
        self.name = self.type = self._field_type = None
        self.default = default
        self.default_factory = default_factory
        self.init = init
        self.repr = repr
        self.hash = hash
        self.compare = compare
        self.metadata = _NO_METADATA if metadata is None else MappingProxyType(metadata)
        self.kw_only = kw_only
        self.doc = doc

    def __repr__(self) -> str:
        options = ",".join([f"{name}={getattr(self, name)!r}" for name in Field.__slots__])
        return f"Field({options})"

    def __set_name__(self, owner: type, name: str) -> None:
        hook = special_method(self.default, "__set_name__")
        if hook is not ABSENT:
            hook(owner, name)

    __class_getitem__ = classmethod(generic_alias)


def field(
    *,
    default: object = MISSING,
    default_factory: Callable[[], object] = MISSING,
    init: bool = True,
    repr: bool = True,
    hash: bool | None = None,
    compare: bool = True,
    metadata: dict | None = None,
    kw_only: bool = MISSING,
    doc: str | None = None,
) -> Field:
    """Gives one field its options."""
    if default is not MISSING and default_factory is not MISSING:
        raise ValueError("cannot specify both default and default_factory")
    return Field(default, default_factory, init, repr, hash, compare, metadata, kw_only, doc)


def _annotations_of(cls: type) -> dict:
    """With a forward reference for each that cannot be evaluated yet."""
    pending = own_attribute(cls, "__annotate__")
    if pending is ABSENT or pending is None or type(pending) is tuple:
        return cls.__annotations__
    annotations = evaluate_leniently(pending)
    for name, hint in annotations.items():
        if type(hint) is str and hint == sources(pending)[name]:
            from _prelude.forward_references import ForwardRef

            annotations[name] = ForwardRef(hint)
    return annotations


def _kind_of(hint: object) -> object:
    cls = type(hint)
    if cls is type:
        return INIT_VARIABLE if hint is InitVar else STORED
    if cls is InitVar:
        return INIT_VARIABLE
    if hint is KW_ONLY:
        return KW_ONLY
    if cls.__module__ == "typing":
        from typing import ClassVar

        return CLASS_VARIABLE if getattr(hint, "__origin__", hint) is ClassVar else STORED
    text = hint if cls is str else getattr(hint, "__forward_arg__", "")
    return _KINDS_BY_NAME.get(text.partition("[")[0].rpartition(".")[2].strip(), STORED)


def _declare(cls: type, name: str, hint: object, kind: Marker, kw_only: bool) -> Field:
    declared = getattr(cls, name, MISSING) if lookup(cls, name) is not ABSENT else MISSING
    if not isinstance(declared, Field):
        declared = field(default=MISSING if type(declared) is MemberDescriptorType else declared)
    elif declared.default is not MISSING:
        setattr(cls, name, declared.default)
    elif own_attribute(cls, name) is not ABSENT:
        delattr(cls, name)
    declared.name, declared.type, declared._field_type = name, hint, kind
    if kind is not STORED and declared.default_factory is not MISSING:
        raise TypeError(f"field {name} cannot have a default factory")
    if kind is STORED and type(declared.default).__hash__ is None:
        raise ValueError(
            f"mutable default {type(declared.default)} for field {name} is not allowed: "
            "use default_factory"
        )
    if kind is CLASS_VARIABLE:
        if declared.kw_only is not MISSING:
            raise TypeError(f"field {name} is a ClassVar but specifies kw_only")
    elif declared.kw_only is MISSING:
        declared.kw_only = kw_only
    return declared


def collect_fields(cls: type, kw_only: bool) -> dict[str, Field]:
    """Inherited fields, then the class's own. Each field() in its body gives way to its default."""
    fields = {}
    for base in cls.__mro__[-2:0:-1]:
        fields.update(getattr(base, "__dataclass_fields__", ()))
    has_marker = False
    for name, hint in _annotations_of(cls).items():
        kind = _kind_of(hint)
        if kind is not KW_ONLY:
            fields[name] = _declare(cls, name, hint, kind, kw_only)
        elif has_marker:
            raise TypeError(f"{name!r} is KW_ONLY, but KW_ONLY has already been specified")
        else:
            has_marker = kw_only = True
    for name, value in own_attributes(cls).items():
        if isinstance(value, Field):
            raise TypeError(f"{name!r} is a field but has no type annotation")
    return fields
