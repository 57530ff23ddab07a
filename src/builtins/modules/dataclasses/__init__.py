"""Classes whose methods follow from their annotated fields."""

from dataclasses._fields import (
    CLASS_VARIABLE,
    INIT_VARIABLE,
    KW_ONLY,
    MISSING,
    STORED,
    Field,
    InitVar,
    collect_fields,
    field,
)

from _classes import calling_module, own_attribute, own_attributes
from _core import MISSING as ABSENT
from _prelude.dicts import method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable

__all__ = [
    "KW_ONLY",
    "MISSING",
    "Field",
    "FrozenInstanceError",
    "InitVar",
    "asdict",
    "astuple",
    "dataclass",
    "field",
    "fields",
    "is_dataclass",
    "make_dataclass",
    "replace",
]

_ATOMIC = frozenset([type(None), bool, int, float, complex, str, bytes])


class FrozenInstanceError(AttributeError):
    """A change to an instance of a frozen dataclass."""


class _DataclassParams:
    def __init__(self, **options: bool) -> None:
        for name, value in options.items():
            setattr(self, name, value)

    def __repr__(self) -> str:
        return f"_DataclassParams({','.join([f'{k}={v!r}' for k, v in vars(self).items()])})"


def dataclass(
    cls: type | None = None,
    /,
    *,
    init: bool = True,
    repr: bool = True,
    eq: bool = True,
    order: bool = False,
    unsafe_hash: bool = False,
    frozen: bool = False,
    match_args: bool = True,
    kw_only: bool = False,
    slots: bool = False,
    weakref_slot: bool = False,
) -> type | Callable[[type], type]:
    """Gives a class __init__, __repr__ and comparisons for its annotated fields."""
    options = _DataclassParams(
        init=init,
        repr=repr,
        eq=eq,
        order=order,
        unsafe_hash=unsafe_hash,
        frozen=frozen,
        match_args=match_args,
        kw_only=kw_only,
        slots=slots,
        weakref_slot=weakref_slot,
    )
    return (lambda cls: _convert(cls, options)) if cls is None else _convert(cls, options)


def _check_options(cls: type, options: _DataclassParams, own: dict) -> None:
    from dataclasses._methods import ORDERINGS

    inherited = [getattr(base, "__dataclass_params__", None) for base in cls.__mro__[1:-1]]
    are_frozen = [each.frozen for each in inherited if each is not None]
    if any(are_frozen) and not options.frozen:
        raise TypeError("cannot inherit non-frozen dataclass from a frozen one")
    if options.frozen and not all(are_frozen):
        raise TypeError("cannot inherit frozen dataclass from a non-frozen one")
    if options.order and not options.eq:
        raise ValueError("eq must be true if order is true")
    if options.weakref_slot and not options.slots:
        raise TypeError("weakref_slot is True but slots is False")
    taken = [*ORDERINGS] if options.order else []
    taken += ["__setattr__", "__delattr__"] if options.frozen else []
    taken += ["__hash__"] if options.unsafe_hash and _defines_hash(own) else []
    for name in taken:
        if name in own:
            advice = " Consider using functools.total_ordering" if name in ORDERINGS else ""
            raise TypeError(f"Cannot overwrite attribute {name} in class {cls.__name__}{advice}")


def _defines_hash(own: dict) -> bool:
    # Defining __eq__ sets __hash__ to None, which is not the class's own choice.
    return "__hash__" in own and not (own["__hash__"] is None and "__eq__" in own)


def _make_methods(cls: type, options: _DataclassParams, own: dict, passed: list[Field]) -> dict:
    from dataclasses._methods import Methods

    stored = [each for each in passed if each._field_type is STORED]
    compared = [each for each in stored if each.compare]
    methods = Methods(cls)
    if options.init:
        methods.add_init(passed, options.frozen, options.slots)
    if options.repr:
        methods.add_repr([each for each in stored if each.repr])
    if options.eq:
        methods.add_equality(compared)
    if options.order:
        methods.add_orderings(compared)
    if options.unsafe_hash or (options.eq and options.frozen):
        methods.add_hash([f for f in stored if (f.compare if f.hash is None else f.hash)])
    made = methods.compile()
    if options.init:
        hints = {each.name: each.type for each in passed if each.init}
        made["__init__"].__annotations__ = {**hints, "return": None}
    if options.eq:
        made.setdefault("__hash__", None)
    return made


def _freeze(cls: type, names: list[str]) -> None:
    def __setattr__(self: object, name: str, value: object) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot assign to field {name!r}")
        super(cls, self).__setattr__(name, value)

    def __delattr__(self: object, name: str) -> None:
        if type(self) is cls or name in names:
            raise FrozenInstanceError(f"cannot delete field {name!r}")
        super(cls, self).__delattr__(name)

    cls.__setattr__ = __setattr__
    cls.__delattr__ = __delattr__
    if cls.__dataclass_params__.slots and own_attribute(cls, "__setstate__") is ABSENT:
        cls.__getstate__ = _get_state
        cls.__setstate__ = _set_state


def _get_state(self: object) -> list:
    return [getattr(self, each.name) for each in fields(self)]


def _set_state(self: object, state: list) -> None:
    for each, value in zip(fields(self), state):
        object.__setattr__(self, each.name, value)


def _convert(cls: type, options: _DataclassParams) -> type:
    declared = collect_fields(cls, options.kw_only)
    own = own_attributes(cls)
    _check_options(cls, options, own)
    passed = [each for each in declared.values() if each._field_type is not CLASS_VARIABLE]
    added = _make_methods(cls, options, own, passed)
    added["__replace__"] = replace
    if options.match_args:
        added["__match_args__"] = tuple([f.name for f in passed if f.init and not f.kw_only])
    if not _defines_hash(own):
        own.pop("__hash__", None)
    cls.__dataclass_params__ = options
    cls.__dataclass_fields__ = declared
    for name, value in added.items():
        if name not in own:
            setattr(cls, name, value)
    if not cls.__doc__:
        from dataclasses._methods import signature

        cls.__doc__ = cls.__name__ + signature(passed if options.init else [])
    if options.slots:
        from dataclasses._slots import with_slots

        cls = with_slots(cls, fields(cls), options.weakref_slot)
    if options.frozen:
        _freeze(cls, [each.name for each in fields(cls)])
    if hasattr(cls, "__abstractmethods__"):
        from abc import update_abstractmethods

        update_abstractmethods(cls)
    return cls


def fields(class_or_instance: object) -> tuple[Field, ...]:
    declared = getattr(class_or_instance, "__dataclass_fields__", None)
    if declared is None:
        raise TypeError("must be called with a dataclass type or instance")
    return tuple([each for each in declared.values() if each._field_type is STORED])


def is_dataclass(obj: object) -> bool:
    return hasattr(obj if isinstance(obj, type) else type(obj), "__dataclass_fields__")


def _require_instance(obj: object, function: str) -> None:
    if not hasattr(type(obj), "__dataclass_fields__"):
        raise TypeError(f"{function}() should be called on dataclass instances")


def _flatten(value: object, assemble: Callable) -> object:
    """A deep copy, with `assemble` of its names and values in place of each dataclass instance."""
    cls = type(value)
    if cls in _ATOMIC:
        return value
    if cls is list:
        return [_flatten(item, assemble) for item in value]
    declared = getattr(cls, "__dataclass_fields__", None)
    if declared is not None:
        pairs = []
        for each in declared.values():
            if each._field_type is STORED:
                item = getattr(value, each.name)
                pairs.append(
                    (each.name, item if type(item) in _ATOMIC else _flatten(item, assemble))
                )
        return assemble(pairs)
    if isinstance(value, (list, tuple)):
        items = [_flatten(item, assemble) for item in value]
        return cls(*items) if hasattr(value, "_fields") else cls(items)
    if isinstance(value, dict):
        pairs = method_of(value, "items")()
        items = {_flatten(key, assemble): _flatten(item, assemble) for key, item in pairs}
        return cls(value.default_factory, items) if hasattr(cls, "default_factory") else cls(items)
    from copy import deepcopy

    return deepcopy(value)


def asdict(obj: object, *, dict_factory: Callable = dict) -> dict:
    _require_instance(obj, "asdict")
    return _flatten(obj, dict_factory)


def astuple(obj: object, *, tuple_factory: Callable = tuple) -> tuple:
    _require_instance(obj, "astuple")
    return _flatten(obj, lambda pairs: tuple_factory([value for _, value in pairs]))


def replace(obj: object, /, **changes: object) -> object:
    """A new instance, with some fields changed."""
    _require_instance(obj, "replace")
    for name, each in obj.__dataclass_fields__.items():
        if each._field_type is CLASS_VARIABLE:
            continue
        if name in changes:
            if not each.init:
                raise TypeError(
                    f"field {name} is declared with init=False, "
                    "it cannot be specified with replace()"
                )
        elif each.init:
            if each._field_type is INIT_VARIABLE and each.default is MISSING:
                raise TypeError(f"InitVar {name!r} must be specified with replace()")
            changes[name] = getattr(obj, name)
    return obj.__class__(**changes)


def make_dataclass(
    cls_name: str,
    fields: Iterable[str | tuple],
    *,
    bases: tuple = (),
    namespace: dict | None = None,
    module: str | None = None,
    decorator: Callable = dataclass,
    **options: bool,
) -> type:
    """A dataclass whose fields are each a name, (name, type) or (name, type, field())."""
    from keyword import iskeyword
    from types import new_class
    from typing import Any

    body = {"__module__": module or calling_module(), **(namespace or {})}
    hints = {}
    for entry in fields:
        if isinstance(entry, str):
            entry = (entry, Any)
        if len(entry) not in (2, 3):
            raise TypeError(f"Invalid field: {entry!r}")
        name = entry[0]
        if not isinstance(name, str) or not name.isidentifier():
            raise TypeError(f"Field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise TypeError(f"Field names must not be keywords: {name!r}")
        if name in hints:
            raise TypeError(f"Field name duplicated: {name!r}")
        hints[name] = entry[1]
        if len(entry) == 3:
            body[name] = entry[2]
    cls = new_class(cls_name, bases, None, lambda attributes: attributes.update(body))
    cls.__annotations__ = hints
    return decorator(cls, **options)
