"""A JSON Schema and a handler, as a function with a signature."""

import inspect
from collections.abc import Callable, Mapping
from datetime import date, time
from decimal import Decimal
from typing import Any
from uuid import UUID

from cloche._interface import OMITTED, signature_of
from cloche._shapes import (
    ANYTHING,
    NONE,
    Either,
    Field,
    Fitting,
    Instance,
    Items,
    OneOf,
    Record,
    Shape,
    Table,
)
from cloche._values import identifier

Schema = Mapping[str, Any]


class _String(Instance):
    """JSON has dates, times, decimals and UUIDs only as text, so a script may give either form."""

    def may_take(self, value: object) -> bool:
        return isinstance(value, (str, date, time, Decimal, UUID))

    def build(self, value: Any, fitting: Fitting) -> object:
        return value.isoformat() if isinstance(value, (date, time)) else str(value)


class _Array(Items):
    def may_take(self, value: object) -> bool:
        return isinstance(value, (set, frozenset)) or super().may_take(value)


_SCALARS: dict[str, Shape] = {
    "null": NONE,
    "boolean": Instance(bool),
    "integer": Instance(int, but=bool),
    "number": Instance(float, but=bool),
    "string": _String(str),
}


def _class_name(text: str) -> str:
    words = identifier(text).split("_")
    return identifier("".join(word[:1].upper() + word[1:] for word in words))


def _description(schema: object) -> str:
    text = schema.get("description") if isinstance(schema, Mapping) else None
    return text if isinstance(text, str) else ""


class _Reader:
    """Reads types, keys and choices. Other constraints, such as ranges, are the handler's to check."""

    def __init__(self, root: Schema) -> None:
        self._root = root
        self._known: dict[int, Shape] = {}

    def target(self, reference: str) -> object:
        found: Any = self._root if reference.startswith("#") else None
        for step in reference.split("/")[1:]:
            key = step.replace("~1", "/").replace("~0", "~")
            found = found.get(key) if isinstance(found, Mapping) else None
        return found

    def shape(self, schema: object, name: str) -> Shape:
        if not isinstance(schema, Mapping):
            return ANYTHING
        if id(schema) not in self._known:
            self._known[id(schema)] = ANYTHING  # where it refers to itself, unless it is a record
            shape = self._read(schema, name)
            self._known[id(schema)] = Either([shape, NONE]) if schema.get("nullable") else shape
        return self._known[id(schema)]

    def record(self, schema: Schema, name: str) -> Record:
        others = schema.get("additionalProperties", True)
        record = Record(_class_name(name), _description(schema), None)
        self._known[id(schema)] = record
        if others is not False or "patternProperties" in schema:
            record.others = self.shape(others, f"{name}_value")
        required = schema["required"] if isinstance(schema.get("required"), list) else []
        properties = schema.get("properties") or {}
        for key in {**properties, **dict.fromkeys(required)}:
            shape = self.shape(properties.get(key), f"{name}_{key}")
            record.fields[key] = Field(shape, key in required, _description(properties.get(key)))
        return record

    def _read(self, schema: Schema, name: str) -> Shape:
        if isinstance(reference := schema.get("$ref"), str):
            return self.shape(self.target(reference), reference.rpartition("/")[2])
        if "const" in schema or "enum" in schema:
            return OneOf(schema["enum"] if "enum" in schema else [schema["const"]])
        if "properties" not in schema:
            if options := schema.get("anyOf") or schema.get("oneOf"):
                return Either(self.shape(option, name) for option in options)
            if len(parts := schema.get("allOf") or ()) == 1:
                return self.shape(next(iter(parts)), name)
        kinds = schema.get("type", "object" if "properties" in schema else None)
        if isinstance(kinds, list) and kinds:
            return Either(self._of_type(kind, schema, name) for kind in kinds)
        return self._of_type(kinds, schema, name)

    def _of_type(self, kind: object, schema: Schema, name: str) -> Shape:
        if kind == "array":
            items = None if "prefixItems" in schema else schema.get("items")
            return _Array(list, self.shape(items, f"{name}_item"))
        if kind != "object":
            return _SCALARS.get(str(kind), ANYTHING)
        if schema.get("properties"):
            return self.record(schema, name)
        values = self.shape(schema.get("additionalProperties"), f"{name}_value")
        return Table(Instance(str), values)


def _takes_one_dict(handler: Callable[..., Any], keys: Mapping[str, object]) -> bool:
    parameters = list(signature_of(handler).parameters.values())
    if len(parameters) != 1 or parameters[0].name in keys:
        return False
    return parameters[0].kind <= inspect.Parameter.POSITIONAL_OR_KEYWORD


class SchemaFunction:
    """Takes the schema's properties as parameters, and gives the handler their original names."""

    def __init__(
        self,
        name: str,
        schema: Schema,
        handler: Callable[..., Any],
        description: str | None,
        output: Schema | None,
    ) -> None:
        reader = _Reader(schema)
        if isinstance(target := reader.target(schema.get("$ref", "")), Mapping):
            schema = target
        if schema.get("type", "object") != "object":
            raise ValueError(f"the schema of {name!r} must describe an object")
        record = reader.record(schema, name)
        self._handler = handler
        self._takes_one_dict = _takes_one_dict(handler, record.fields)
        self._keys: dict[str, str] = {}  # by parameter name
        parameters, notes = [], []
        for key, field in sorted(record.fields.items(), key=lambda item: not item[1].is_required):
            parameter = self._free_name(key, record.fields)
            self._keys[parameter] = key
            written = (schema.get("properties") or {}).get(key)
            default = written.get("default", OMITTED) if isinstance(written, Mapping) else OMITTED
            parameters.append(
                inspect.Parameter(
                    parameter,
                    inspect.Parameter.POSITIONAL_OR_KEYWORD,
                    default=inspect.Parameter.empty if field.is_required else default,
                    annotation=field.shape,
                )
            )
            if field.doc:
                notes.append(f"{parameter}: {field.doc}")
        # JSON Schema allows other keys unless it says not to, but one here is most often a typo.
        if record.others and ("properties" not in schema or "additionalProperties" in schema):
            rest = self._free_name("others", {})
            kind = inspect.Parameter.VAR_KEYWORD
            parameters.append(inspect.Parameter(rest, kind, annotation=record.others))
        returns: object = inspect.Signature.empty
        if output is not None:
            returns = _Reader(output).shape(output, f"{name}_result")
        self.__signature__ = inspect.Signature(parameters, return_annotation=returns)
        summary = record.doc if description is None else description
        self.__doc__ = "\n\n".join(filter(None, [summary, "\n".join(notes)]))

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        arguments = dict(zip(self._keys.values(), args))
        for name, value in keywords.items():
            # It would pass as one of the other keys, without its own check.
            if name not in self._keys and name in self._keys.values():
                raise TypeError(f"write the argument {name!r} as the signature names it")
            arguments[self._keys.get(name, name)] = value
        return self._handler(arguments) if self._takes_one_dict else self._handler(**arguments)

    def _free_name(self, key: str, keys: Mapping[str, object]) -> str:
        name = identifier(key)
        while name in self._keys or (name != key and name in keys):
            name += "_"
        return name
