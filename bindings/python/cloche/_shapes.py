"""The types of a tool's parameters. A shape checks a script's value, and builds the tool's from it.

Annotations and JSON Schemas both become shapes, and stubs are written from them.
"""

import enum
import sys
from collections.abc import Callable, Iterable
from typing import Any, NamedTuple

from cloche._records import Opaque
from cloche._values import identifier, short_repr

_IMPORTABLE = {
    "builtins",
    "collections.abc",
    "datetime",
    "decimal",
    "fractions",
    "uuid",
    "zoneinfo",
}
_COLLECTIONS = (list, tuple, set, frozenset)
_MOST_KEYS_SHOWN = 20


class Mismatch(Exception):
    """A value that does not fit. `path` leads to it, as in "['items'][0]"."""

    def __init__(self, problem: str, path: str = "") -> None:
        self.problem = problem
        self.path = path


class Names:
    """What the text of some shapes refers to: imports, and classes under names that differ.

    `taken` has the names of tools and fields, which would hide a class of the same name.
    """

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._hidden = frozenset(taken)
        self.imports: dict[str, set[str]] = {}
        self.declared: dict[object, tuple[str, Shape]] = {}
        self._taken = {*self._hidden, "Any", "Literal", "NotRequired", "TypedDict"}

    def imported(self, module: str, name: str) -> str:
        alias = name
        while alias in self._hidden:
            alias += "_"
        if alias != name or module != "builtins":
            clause = name if alias == name else f"{name} as {alias}"
            self.imports.setdefault(module, set()).add(clause)
        return alias

    def any_dict(self) -> str:
        return f"{self.of_class(dict)}[{self.of_class(str)}, {self.imported('typing', 'Any')}]"

    def declare(self, key: object, wanted: str, shape: "Shape") -> str:
        if key not in self.declared:
            name = identifier(wanted)
            while name in self._taken:
                name += "_"
            self._taken.add(name)
            self.declared[key] = name, shape
        return self.declared[key][0]

    def of_class(self, cls: type) -> str:
        if cls is type(None):
            return "None"
        if cls.__module__ in _IMPORTABLE:
            return self.imported(cls.__module__, cls.__name__)
        return self.declare(cls, cls.__name__, Instance(cls))


class Fitting:
    """One call's check. It visits each part of the arguments once, however much they share."""

    def __init__(self) -> None:
        self._seen: dict[tuple[Shape, int], tuple[object, object]] = {}

    def fit(self, shape: "Shape", value: object) -> Any:
        if shape.takes(type(value)):
            return value
        key = shape, id(value)
        if key not in self._seen:
            try:
                self._seen[key] = value, shape.fit(value, self)
            except Mismatch as mismatch:
                self._seen[key] = value, mismatch
        fitted = self._seen[key][1]
        if isinstance(fitted, Mismatch):
            raise Mismatch(fitted.problem, fitted.path)
        return fitted

    def fit_part(self, shape: "Shape", value: object, key: object) -> Any:
        try:
            return self.fit(shape, value)
        except Mismatch as mismatch:
            raise Mismatch(mismatch.problem, f"[{short_repr(key, 40)}]{mismatch.path}") from None


class Shape:
    def takes(self, cls: type) -> bool:
        """Whether every value of exactly this class fits as it is."""
        return False

    def may_take(self, value: object) -> bool:
        """Whether the value is of the right kind, whatever is inside it."""
        return self.takes(type(value))

    def fit(self, value: Any, fitting: Fitting) -> object:
        """The value for the tool, where `takes` does not settle it. Raises Mismatch."""
        if not self.may_take(value):
            found = value.type if type(value) is Opaque else type(value).__name__
            raise Mismatch(f"must be {self!r}, not {'None' if value is None else found[:100]}")
        return self.build(value, fitting)

    def build(self, value: Any, fitting: Fitting) -> object:
        return value

    def text(self, names: Names, is_argument: bool) -> str:
        """The annotation for a stub. Some types leave a script in other forms than they enter."""
        raise NotImplementedError

    def __repr__(self) -> str:
        return self.text(Names(), True)


class Anything(Shape):
    def takes(self, cls: type) -> bool:
        return True

    def text(self, names: Names, is_argument: bool) -> str:
        return names.imported("typing", "Any")


ANYTHING = Anything()


class Instance(Shape):
    """As for a type checker, an int is a float. JSON's numbers, `but` bool, exclude the bools."""

    def __init__(self, cls: type, but: type | None = None) -> None:
        self.cls = cls
        self._accepted = (cls, *{float: (int,), complex: (int, float)}.get(cls, ()))
        self._but = but

    def takes(self, cls: type) -> bool:
        return cls is not self._but and issubclass(cls, self._accepted)

    def text(self, names: Names, is_argument: bool) -> str:
        return names.of_class(self.cls)


NONE = Instance(type(None))


def is_literal(value: object) -> bool:
    return value is None or type(value) in (bool, int, str, bytes)


class OneOf(Shape):
    def __init__(self, values: Iterable[object]) -> None:
        self._values = list(values)

    def may_take(self, value: object) -> bool:
        return not isinstance(value, Opaque)

    def build(self, value: Any, fitting: Fitting) -> object:
        for allowed in self._values:
            if isinstance(allowed, bool) == isinstance(value, bool) and allowed == value:
                return allowed
        choices = short_repr(self._values, 1000).removeprefix("[").removesuffix("]")
        raise Mismatch(f"must be one of {choices}, not {short_repr(value, 60)}")

    def text(self, names: Names, is_argument: bool) -> str:
        if not self._values or not all(map(is_literal, self._values)):
            return ANYTHING.text(names, is_argument)
        return f"{names.imported('typing', 'Literal')}[{', '.join(map(repr, self._values))}]"


class Either(Shape):
    def __init__(self, options: Iterable[Shape]) -> None:
        self._options = list(options)

    def takes(self, cls: type) -> bool:
        return any(option.takes(cls) for option in self._options)

    def may_take(self, value: object) -> bool:
        return any(option.may_take(value) for option in self._options)

    def build(self, value: Any, fitting: Fitting) -> object:
        mismatches = []
        for option in self._options:
            if option.may_take(value):
                try:
                    return fitting.fit(option, value)
                except Mismatch as mismatch:
                    mismatches.append(mismatch)
        raise max(mismatches, key=lambda mismatch: len(mismatch.path))

    def text(self, names: Names, is_argument: bool) -> str:
        return " | ".join(dict.fromkeys(shape.text(names, is_argument) for shape in self._options))


class Items(Shape):
    """A collection of one type. A list or a tuple stands in for any of the builtin ones."""

    def __init__(self, cls: type, item: Shape | None) -> None:
        self._cls = cls
        self._item = item

    def takes(self, cls: type) -> bool:
        return self._item in (None, ANYTHING) and issubclass(cls, self._cls)

    def may_take(self, value: object) -> bool:
        is_stand_in = self._cls in _COLLECTIONS and type(value) in (list, tuple)
        return is_stand_in or isinstance(value, self._cls)

    def build(self, value: Any, fitting: Fitting) -> object:
        if type(value) not in _COLLECTIONS:
            return value
        cls = self._cls if self._cls in _COLLECTIONS else type(value)
        item = self._item or ANYTHING
        if not all(map(item.takes, set(map(type, value)))):
            value = [fitting.fit_part(item, part, index) for index, part in enumerate(value)]
        return value if type(value) is cls else _made(cls, lambda: cls(value))

    def text(self, names: Names, is_argument: bool) -> str:
        if self._item is None:
            return names.of_class(self._cls)
        more = ", ..." if self._cls is tuple else ""
        return f"{names.of_class(self._cls)}[{self._item.text(names, is_argument)}{more}]"


class Row(Shape):
    """A tuple of a fixed length."""

    def __init__(self, items: Iterable[Shape]) -> None:
        self._items = list(items)

    def may_take(self, value: object) -> bool:
        return type(value) in (list, tuple)

    def build(self, value: Any, fitting: Fitting) -> object:
        if len(value) != len(self._items):
            raise Mismatch(f"must have {len(self._items)} items, not {len(value)}")
        return tuple(map(fitting.fit_part, self._items, value, range(len(value))))

    def text(self, names: Names, is_argument: bool) -> str:
        items = ", ".join(item.text(names, is_argument) for item in self._items)
        return f"{names.of_class(tuple)}[{items or '()'}]"


class Table(Shape):
    def __init__(self, key: Shape, item: Shape, cls: type = dict) -> None:
        self._key = key
        self._item = item
        self._cls = cls

    def may_take(self, value: object) -> bool:
        return isinstance(value, self._cls)

    def build(self, value: Any, fitting: Fitting) -> object:
        if type(value) is not dict or (
            all(map(self._key.takes, set(map(type, value))))
            and all(map(self._item.takes, set(map(type, value.values()))))
        ):
            return value
        try:
            keys = [fitting.fit(self._key, key) for key in value]
        except Mismatch as mismatch:
            raise Mismatch(f"has a key that {mismatch.problem}") from None
        items = [fitting.fit_part(self._item, item, key) for key, item in value.items()]
        return _made(dict, lambda: dict(zip(keys, items)))

    def text(self, names: Names, is_argument: bool) -> str:
        parts = (shape.text(names, is_argument) for shape in (self._key, self._item))
        return f"{names.of_class(self._cls)}[{', '.join(parts)}]"


class Built(Shape):
    """A class of the host, such as an enum, that is made from a plain value."""

    def __init__(self, cls: type, plain: Shape, make: Callable[[Any], object]) -> None:
        self._cls = cls
        self._plain = plain
        self._make = make

    def takes(self, cls: type) -> bool:
        return issubclass(cls, self._cls)

    def may_take(self, value: object) -> bool:
        return self._plain.may_take(value)

    def build(self, value: Any, fitting: Fitting) -> object:
        plain = fitting.fit(self._plain, value)
        return _made(self._cls, lambda: self._make(plain))

    def text(self, names: Names, is_argument: bool) -> str:
        is_copied = issubclass(self._cls, (int, float, str, bytes, bytearray, dict, *_COLLECTIONS))
        if is_argument or is_copied or issubclass(self._cls, enum.Enum):
            return self._plain.text(names, is_argument)
        return names.of_class(self._cls)


class Field(NamedTuple):
    shape: Shape
    is_required: bool
    doc: str = ""


class Record(Shape):
    """A dict with known keys. `others` is the shape under any other key, or None to refuse those.

    The fields are filled in afterwards, since they may refer to the record.
    """

    cls: type | None = None

    def __init__(self, name: str, doc: str, others: Shape | None) -> None:
        self.name = name
        self.doc = doc
        self.others = others
        self.fields: dict[str, Field] = {}

    def may_take(self, value: object) -> bool:
        return type(value) is dict

    def build(self, value: Any, fitting: Fitting) -> object:
        fitted = {}
        for key, item in value.items():
            shape = self.fields[key].shape if key in self.fields else self.others
            if shape is None:
                raise self._bad_key("has the unknown key", key)
            fitted[key] = fitting.fit_part(shape, item, key)
        for key, field in self.fields.items():
            if field.is_required and key not in value:
                raise self._bad_key("lacks the key", key)
        return fitted

    def text(self, names: Names, is_argument: bool) -> str:
        name = names.declare(self.cls or self, self.name, self)
        if self.cls is None or not is_argument:
            return name
        return f"{name} | {names.any_dict()}"

    def _bad_key(self, problem: str, key: object) -> Mismatch:
        keys = ", ".join(list(self.fields)[:_MOST_KEYS_SHOWN])
        more = ", ..." if len(self.fields) > _MOST_KEYS_SHOWN else ""
        return Mismatch(f"{problem} {short_repr(key, 60)} (the keys are {keys}{more})")


class Dataclass(Record):
    cls: type

    def __init__(self, cls: type, doc: str) -> None:
        super().__init__(cls.__name__, doc, None)
        self.cls = cls
        self.derived: set[str] = set()  # fields that __init__ does not take

    def takes(self, cls: type) -> bool:
        return issubclass(cls, self.cls)

    def build(self, value: Any, fitting: Fitting) -> object:
        given = {key: item for key, item in value.items() if key not in self.derived}
        keywords: Any = super().build(given, fitting)
        return _made(self.cls, lambda: self.cls(**keywords))


class Model(Dataclass):
    """A Pydantic model, which does its own checking."""

    def build(self, value: Any, fitting: Fitting) -> object:
        if _is_repetitive(value):
            raise Mismatch("repeats its own parts too often")
        model: Any = self.cls
        pydantic = sys.modules["pydantic"]
        # A record has its fields by name, not by alias.
        is_recent = tuple(map(int, pydantic.VERSION.split(".")[:2])) >= (2, 11)
        try:
            return model.model_validate(value, **({"by_name": True} if is_recent else {}))
        except pydantic.ValidationError as error:
            problems = [
                ": ".join(filter(None, [".".join(map(str, found["loc"])), found["msg"]]))[:200]
                for found in error.errors()[:5]
            ]
            raise Mismatch(f"is not a valid {self.name} ({'; '.join(problems)})") from None


def _made(cls: type, make: Callable[[], object]) -> object:
    try:
        return make()
    except (TypeError, ValueError) as error:
        raise Mismatch(f"is not a valid {cls.__name__} ({str(error)[:200]})") from None


def _is_repetitive(root: object) -> bool:
    """Whether a walk that ignores sharing, as Pydantic's does, would far outgrow the data."""
    sizes: dict[int, int] = {}
    distinct = 0

    def size(value: Any) -> int:
        nonlocal distinct
        if type(value) is not dict and type(value) not in _COLLECTIONS:
            return 1
        if id(value) not in sizes:
            distinct += len(value)
            sizes[id(value)] = 1 + sum(map(size, value.values() if type(value) is dict else value))
        return sizes[id(value)]

    return size(root) > 100_000 + 10 * distinct
