"""Shapes from a function's annotations. One that cannot be resolved or checked allows anything."""

import collections
import dataclasses
import enum
import functools
import inspect
import os
import sys
import types
import typing
from collections import abc
from typing import Any

from cloche._shapes import (
    ANYTHING,
    NONE,
    Built,
    Dataclass,
    Either,
    Field,
    Instance,
    Items,
    Model,
    OneOf,
    Record,
    Row,
    Shape,
    Table,
)
from cloche._values import is_model

Scope = dict[str, Any]

_WRAPPERS = {"Annotated", "Final", "NotRequired", "ReadOnly", "Required"}
_COLLECTIONS = {list, tuple, set, frozenset, abc.Iterable, abc.Collection} | {
    abc.Sequence,
    abc.MutableSequence,
    abc.Set,
    abc.MutableSet,
}
_MAPPINGS = (dict, abc.Mapping, abc.MutableMapping)


def scope_of(owner: Any) -> Scope:
    """The names that the annotations of a function or class may use."""
    while isinstance(owner, functools.partial):
        owner = owner.func
    module = sys.modules.get(getattr(owner, "__module__", None) or "")
    scope: Scope = getattr(inspect.unwrap(owner), "__globals__", vars(module) if module else {})
    return {**scope, owner.__name__: owner} if isinstance(owner, type) else scope


def _resolved(annotation: object, scope: Scope) -> Any:
    holder = types.SimpleNamespace(__annotations__={"value": annotation})
    try:
        return typing.get_type_hints(holder, scope, {}, include_extras=True)["value"]
    except Exception:  # noqa: BLE001 - an annotation may be any expression
        return Any


def _wrapper_name(hint: object) -> str:
    origin = typing.get_origin(hint)
    name = getattr(origin, "_name", None) or getattr(origin, "__name__", "")
    return name if name in _WRAPPERS else ""


def _own_doc(cls: type) -> str:
    doc = vars(cls).get("__doc__") or ""
    return "" if doc.startswith(f"{cls.__name__}(") else inspect.cleandoc(doc)


class Annotations:
    """Reads the annotations of one function, which may refer to each other."""

    def __init__(self) -> None:
        self._known: dict[object, Shape] = {}

    def shape(self, annotation: object, scope: Scope) -> Shape:
        if isinstance(annotation, Shape):
            return annotation
        if annotation is inspect.Parameter.empty:
            return ANYTHING
        return self._of_hint(_resolved(annotation, scope))

    def _of_hint(self, hint: Any) -> Shape:
        origin, args = typing.get_origin(hint) or hint, typing.get_args(hint)
        if hint is None:
            return NONE
        if args and (_wrapper_name(hint) or origin in (abc.Awaitable, abc.Coroutine)):
            return self._of_hint(args[-1 if origin is abc.Coroutine else 0])
        if origin in (typing.Union, types.UnionType):
            return Either(map(self._of_hint, args))
        if origin is typing.Literal:
            return OneOf(args)
        if hasattr(hint, "__supertype__"):
            return self._of_hint(hint.__supertype__)
        if type(origin).__name__ == "TypeAliasType":
            return self._of_alias(origin)
        if not isinstance(origin, type) or origin in (Any, object):
            return ANYTHING
        return self._known.get(origin) or self._of_class(origin, args)

    def _of_alias(self, alias: Any) -> Shape:
        if alias not in self._known:
            self._known[alias] = ANYTHING  # where it refers to itself
            try:
                self._known[alias] = self.shape(alias.__value__, scope_of(alias))
            except NameError:
                pass
        return self._known[alias]

    def _of_class(self, cls: Any, args: tuple[Any, ...]) -> Shape:
        if cls is tuple and args and args[-1] is not ...:
            return Row(map(self._of_hint, args))
        if cls in _COLLECTIONS:
            return Items(cls, self._of_hint(args[0]) if args else None)
        if cls in _MAPPINGS and len(args) == 2:
            return Table(self._of_hint(args[0]), self._of_hint(args[1]), cls)
        if getattr(cls, "_is_protocol", False):
            return ANYTHING
        if hasattr(cls, "__required_keys__"):
            return self._of_typed_dict(cls)
        if is_model(cls):
            return self._of_model(cls)
        if dataclasses.is_dataclass(cls):
            return self._of_dataclass(cls)
        return self._of_built_class(cls, args) or Instance(cls)

    def _of_built_class(self, cls: Any, args: tuple[Any, ...]) -> Shape | None:
        if issubclass(cls, enum.Flag):
            return Built(cls, Instance(int), cls)
        if issubclass(cls, enum.Enum):
            return Built(cls, OneOf(member.value for member in cls), cls)
        if issubclass(cls, os.PathLike) and not inspect.isabstract(cls):
            return Built(cls, Instance(str), cls)
        if issubclass(cls, tuple) and hasattr(cls, "_fields"):
            return self._of_named_tuple(cls)
        if cls is collections.defaultdict:
            return Built(cls, self._of_class(dict, args), lambda plain: cls(None, plain))
        if cls is bytearray:
            return Built(cls, Instance(bytes), cls)
        for base in (dict, list, set, str, bytes, int, float):
            if cls not in (base, bool) and issubclass(cls, base):
                return Built(cls, self._of_class(base, args), cls)
        return None

    def _hints(self, cls: type) -> dict[str, Any]:
        hints = {}
        for base in reversed(cls.__mro__):
            try:
                written = inspect.get_annotations(base)
            except NameError:
                continue
            scope = scope_of(base) if written else {}
            hints.update({name: _resolved(hint, scope) for name, hint in written.items()})
        return hints

    def _of_named_tuple(self, cls: Any) -> Shape:
        self._known[cls] = Items(tuple, None)  # where it refers to itself
        hints = self._hints(cls)
        row = Row(self._of_hint(hints.get(name, Any)) for name in cls._fields)
        self._known[cls] = Built(cls, row, cls._make)
        return self._known[cls]

    def _of_typed_dict(self, cls: Any) -> Shape:
        record = self._known[cls] = Record(cls.__name__, _own_doc(cls), ANYTHING)
        for name, hint in self._hints(cls).items():
            # Under postponed annotations, the class itself cannot see these two wrappers.
            marked = {"Required": True, "NotRequired": False}
            is_required = marked.get(_wrapper_name(hint), name in cls.__required_keys__)
            record.fields[name] = Field(self._of_hint(hint), is_required)
        return record

    def _of_dataclass(self, cls: Any) -> Shape:
        record = self._known[cls] = Dataclass(cls, _own_doc(cls))
        hints = self._hints(cls)
        for field in dataclasses.fields(cls):
            has_default = {id(field.default), id(field.default_factory)} != {
                id(dataclasses.MISSING)
            }
            shape = self._of_hint(hints.get(field.name, Any))
            record.fields[field.name] = Field(shape, field.init and not has_default)
            if not field.init:
                record.derived.add(field.name)
        for name, hint in hints.items():
            if isinstance(hint, dataclasses.InitVar):
                record.fields[name] = Field(self._of_hint(hint.type), not hasattr(cls, name))
        return record

    def _of_model(self, cls: Any) -> Shape:
        record = self._known[cls] = Model(cls, _own_doc(cls))
        for name, field in cls.model_fields.items():
            shape = self._of_hint(field.annotation)
            record.fields[name] = Field(shape, field.is_required(), field.description or "")
        return record
