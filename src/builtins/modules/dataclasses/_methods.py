"""The methods of a dataclass, written as source so that they run as hand-written ones do."""

from dataclasses._fields import INIT_VARIABLE, MISSING, STORED, Field, Marker

from _core import declare_fieldwise_equality, declare_fieldwise_hash, enter_repr, leave_repr

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

ORDERINGS = {"__lt__": "<", "__le__": "<=", "__gt__": ">", "__ge__": ">="}
_FROM_FACTORY = Marker("<factory>")

# A field may have any name, so all that __init__ refers to has a dunder one. A name may even smuggle
# source in, so no primitive belongs here.
_SCOPE = {
    "__builtins__": {},
    "__from_factory__": _FROM_FACTORY,
    "__generated__": True,
    "__store__": object.__setattr__,
    "NotImplemented": NotImplemented,
    "hash": hash,
}


def _tuple_of(owner: str, fields: list[Field]) -> str:
    return "(" + "".join([f"{owner}.{field.name}," for field in fields]) + ")"


def _default_of(field: Field) -> object:
    return field.default if field.default_factory is MISSING else _FROM_FACTORY


def _describe(field: Field) -> str:
    hint, default = field.type, _default_of(field)
    if not isinstance(hint, type):
        shown = getattr(hint, "__forward_arg__", None) or repr(hint).replace("typing.", "")
    elif hint.__module__ == "builtins":
        shown = hint.__qualname__
    else:
        shown = f"{hint.__module__}.{hint.__qualname__}"
    return f"{field.name}: {shown}" + ("" if default is MISSING else f" = {default!r}")


def _parameters(fields: list[Field], spell: Callable[[Field], str]) -> list[str]:
    positional = [spell(field) for field in fields if field.init and not field.kw_only]
    named = [spell(field) for field in fields if field.init and field.kw_only]
    return [*positional, "*", *named] if named else positional


def signature(fields: list[Field]) -> str:
    return f"({', '.join(_parameters(fields, _describe))})"


def _check_defaults(fields: list[Field]) -> None:
    defaulted = None
    for field in fields:
        if not field.init or field.kw_only:
            continue
        if _default_of(field) is not MISSING:
            defaulted = field
        elif defaulted is not None:
            raise TypeError(
                f"non-default argument {field.name!r} follows default argument {defaulted.name!r}"
            )


def _guarded(describe: Callable[[object], str]) -> Callable[[object], str]:
    def __repr__(self: object) -> str:
        if not enter_repr(self):
            return "..."
        try:
            return describe(self)
        finally:
            leave_repr(self)

    __repr__.__module__ = describe.__module__
    __repr__._lists_fields = True  # for pprint
    return __repr__


class Methods:
    """Gathers the source of a class's methods, to compile it in one piece."""

    compared = hashed = None  # the names of the fields that __eq__ and __hash__ read

    def __init__(self, cls: type) -> None:
        self.cls = cls
        self.scope = {**_SCOPE, "__name__": cls.__module__}
        self.sources = {}

    def _define(self, name: str, parameters: str, lines: list[str]) -> None:
        self.sources[name] = f"def {name}({parameters}):\n " + "\n ".join(lines or ["pass"])

    def _refer(self, value: object) -> str:
        name = f"__constant_{len(self.scope)}__"
        self.scope[name] = value
        return name

    def _parameter(self, field: Field) -> str:
        default = _default_of(field)
        return field.name if default is MISSING else f"{field.name}={self._refer(default)}"

    def _initial_value(self, field: Field, has_slots: bool) -> str | None:
        if field.default_factory is not MISSING:
            made = f"{self._refer(field.default_factory)}()"
            if not field.init:
                return made
            return f"{made} if {field.name} is __from_factory__ else {field.name}"
        if field.init:
            return field.name
        # Without slots, the class's attribute serves as the default.
        return self._refer(field.default) if has_slots and field.default is not MISSING else None

    def add_init(self, fields: list[Field], is_frozen: bool, has_slots: bool) -> None:
        _check_defaults(fields)
        this = "__dataclass_self__" if "self" in [field.name for field in fields] else "self"
        lines = []
        for field in fields:
            value = self._initial_value(field, has_slots) if field._field_type is STORED else None
            if value is not None and is_frozen:
                lines.append(f"__store__({this}, {field.name!r}, {value})")
            elif value is not None:
                lines.append(f"{this}.{field.name} = {value}")
        if hasattr(self.cls, "__post_init__"):
            passed = [field.name for field in fields if field._field_type is INIT_VARIABLE]
            lines.append(f"{this}.__post_init__({', '.join(passed)})")
        self._define("__init__", ", ".join([this, *_parameters(fields, self._parameter)]), lines)

    def add_repr(self, fields: list[Field]) -> None:
        shown = ", ".join([f"{field.name}={{self.{field.name}!r}}" for field in fields])
        self._define("__repr__", "self", [f"return f'{{self.__class__.__qualname__}}({shown})'"])

    def _add_comparison(self, name: str, first_lines: list[str], test: str) -> None:
        lines = [f"if other.__class__ is self.__class__: return {test}", "return NotImplemented"]
        self._define(name, "self, other", first_lines + lines)

    def add_equality(self, fields: list[Field]) -> None:
        test = " and ".join([f"self.{field.name} == other.{field.name}" for field in fields])
        self._add_comparison("__eq__", ["if self is other: return True"], test or "True")
        self.compared = tuple([field.name for field in fields])

    def add_orderings(self, fields: list[Field]) -> None:
        left, right = _tuple_of("self", fields), _tuple_of("other", fields)
        for name, operator in ORDERINGS.items():
            self._add_comparison(name, [], f"{left} {operator} {right}")

    def add_hash(self, fields: list[Field]) -> None:
        self._define("__hash__", "self", [f"return hash({_tuple_of('self', fields)})"])
        self.hashed = tuple([field.name for field in fields])

    def compile(self) -> dict[str, object]:
        exec("\n".join(self.sources.values()), self.scope)  # noqa: S102
        functions = {name: self.scope[name] for name in self.sources}
        if "__repr__" in functions:
            functions["__repr__"] = _guarded(functions["__repr__"])
        for name, function in functions.items():
            function.__qualname__ = f"{self.cls.__qualname__}.{name}"
        if self.compared is not None:
            declare_fieldwise_equality(functions["__eq__"], self.compared)
        if self.hashed is not None:
            declare_fieldwise_hash(functions["__hash__"], self.hashed)
        return functions
