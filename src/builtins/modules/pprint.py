"""Reprs laid out over several lines."""

from _core import lookup
from _prelude.dicts import method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TextIO

__all__ = ["PrettyPrinter", "isreadable", "isrecursive", "pformat", "pp", "pprint", "saferepr"]


def pprint(
    object: object,
    stream: TextIO | None = None,
    indent: int = 1,
    width: int = 80,
    depth: int | None = None,
    **options: bool,
) -> None:
    PrettyPrinter(indent, width, depth, stream, **options).pprint(object)


def pformat(
    object: object, indent: int = 1, width: int = 80, depth: int | None = None, **options: bool
) -> str:
    return PrettyPrinter(indent, width, depth, **options).pformat(object)


def pp(object: object, *arguments: object, sort_dicts: bool = False, **options: object) -> None:
    pprint(object, *arguments, sort_dicts=sort_dicts, **options)


def saferepr(object: object) -> str:
    return PrettyPrinter().format(object, {}, None, 0)[0]


def isreadable(object: object) -> bool:
    return PrettyPrinter().isreadable(object)


def isrecursive(object: object) -> bool:
    return PrettyPrinter().isrecursive(object)


class _AnyOrder:
    """A sort key under which values that cannot be compared go by the names of their types."""

    def __init__(self, value: object) -> None:
        self.value = value

    def __lt__(self, other: _AnyOrder) -> bool:
        try:
            return self.value < other.value
        except TypeError:
            return str(type(self.value)) < str(type(other.value))


def _in_order(items: Iterable, key: Callable | None = None) -> list:
    try:
        return sorted(items, key=key)
    except TypeError:
        return sorted(items, key=lambda item: _AnyOrder(item if key is None else key(item)))


def _recursion(value: object) -> str:
    return f"<Recursion on {type(value).__name__} with id={id(value)}>"


def _repr_source(value: object) -> str:
    """The name of the library's class whose __repr__ `value` has; "" if a script wrote it."""
    method = lookup(type(value), "__repr__")
    for cls in reversed(type(value).__mro__):
        if lookup(cls, "__repr__") is method:
            return cls.__name__ if cls.__module__ in ("builtins", "collections", "types") else ""
    return ""


def _has_generated_repr(value: object) -> bool:
    """Whether `value` is an instance of a dataclass with no __repr__ of its own."""
    options = getattr(type(value), "__dataclass_params__", None)
    return options is not None and options.repr and hasattr(type(value).__repr__, "_lists_fields")


class PrettyPrinter:
    """Puts a value on one line where it fits `width`, and otherwise each item on its own."""

    def __init__(
        self,
        indent: int = 1,
        width: int = 80,
        depth: int | None = None,
        stream: TextIO | None = None,
        *,
        compact: bool = False,
        sort_dicts: bool = True,
        underscore_numbers: bool = False,
    ) -> None:
        self._indent, self._width = int(indent), int(width)
        if self._indent < 0:
            raise ValueError("indent must be >= 0")
        if depth is not None and depth <= 0:
            raise ValueError("depth must be > 0")
        if self._width == 0:
            raise ValueError("width must be != 0")
        self._depth = depth
        self._stream = stream
        self._compact = compact
        self._sort_dicts = sort_dicts
        self._underscore_numbers = underscore_numbers

    def pprint(self, object: object) -> None:
        print(self.pformat(object), file=self._stream)

    def pformat(self, object: object) -> str:
        return _Layout(self).render(object, 0, 0)

    def isreadable(self, object: object) -> bool:
        _, readable, recursive = self.format(object, {}, 0, 0)
        return readable and not recursive

    def isrecursive(self, object: object) -> bool:
        return self.format(object, {}, 0, 0)[2]

    def format(
        self, object: object, context: dict, maxlevels: int | None, level: int
    ) -> tuple[str, bool, bool]:
        """The one-line form, whether eval() could read it, and whether it contains itself.

        `context` has the ids of the containers that `object` lies in.
        """
        method = type(object).__repr__
        if method is int.__repr__ and self._underscore_numbers:
            return f"{object:_d}", True, False
        if method is dict.__repr__:
            opening, closing = "{}"
        elif method is list.__repr__:
            opening, closing = "[]"
        elif method is tuple.__repr__:
            opening, closing = "(", ",)" if len(object) == 1 else ")"
        else:
            text = repr(object)
            return text, bool(text) and text[0] != "<", False
        if not object:
            return opening + closing, True, False
        if maxlevels and level >= maxlevels:
            return opening + "..." + closing, False, id(object) in context
        if id(object) in context:
            return _recursion(object), False, True

        parts = object
        if opening == "{":
            parts = [part for pair in self._pairs(object) for part in pair]
        context[id(object)] = 1
        formatted = [self.format(part, context, maxlevels, level + 1) for part in parts]
        del context[id(object)]
        texts, readable, recursive = zip(*formatted)
        if opening == "{":
            texts = [f"{key}: {value}" for key, value in zip(texts[::2], texts[1::2])]
        return opening + ", ".join(texts) + closing, all(readable), any(recursive)

    def _pairs(self, mapping: dict) -> Iterable[tuple]:
        if self._sort_dicts:
            return _in_order(method_of(mapping, "items")(), lambda pair: pair[0])
        return method_of(mapping, "items")()


class _Layout:
    """One value on its way to text.

    Throughout, `column` is where the text starts, and `trailing` how many characters will follow
    it on its last line.
    """

    def __init__(self, printer: PrettyPrinter) -> None:
        self.printer = printer
        self.width = printer._width
        self.indent = printer._indent
        self.enclosing: dict[int, int] = {}

    def flat(self, value: object) -> str:
        level = len(self.enclosing)
        return self.printer.format(value, self.enclosing.copy(), self.printer._depth, level)[0]

    def render(self, value: object, column: int, trailing: int) -> str:
        if id(value) in self.enclosing:
            return _recursion(value)
        text = self.flat(value)
        if column + len(text) + trailing <= self.width:
            return text
        spread = _SPREADERS.get(_repr_source(value))
        if spread is None and _has_generated_repr(value):
            spread = _Layout.dataclass
        if spread is None:
            return text
        self.enclosing[id(value)] = 1
        text = spread(self, value, column, trailing) or text
        del self.enclosing[id(value)]
        return text

    def labelled(self, pairs: list[tuple[str, object]], column: int, trailing: int) -> str:
        """Each value after its label, one to a line."""
        last = len(pairs) - 1
        lines = [
            label + self.render(value, column + len(label), trailing if index == last else 1)
            for index, (label, value) in enumerate(pairs)
        ]
        return (",\n" + " " * column).join(lines)

    def entries(self, pairs: Iterable, column: int, trailing: int) -> str:
        labelled = [(self.flat(key) + ": ", value) for key, value in pairs]
        return self.labelled(labelled, column + self.indent, trailing)

    def items(self, values: Iterable, column: int, trailing: int) -> str:
        column += self.indent
        if self.printer._compact:
            return self.padding() + self.packed(list(values), column, trailing)
        return self.padding() + self.labelled([("", value) for value in values], column, trailing)

    def padding(self) -> str:
        return " " * (self.indent - 1)

    def packed(self, values: list, column: int, trailing: int) -> str:
        """As many values to a line as fit. One that needs several lines shares none of them."""
        lines: list[str] = []
        is_open = False
        for index, value in enumerate(values, 1):
            is_last = index == len(values)
            room = self.width - column - 1 - (trailing if is_last else 0)
            text = self.flat(value)
            if is_open and len(lines[-1]) + 2 + len(text) <= room:
                lines[-1] += ", " + text
            elif is_open := len(text) <= room:
                lines.append(text)
            else:
                lines.append(self.render(value, column, trailing if is_last else 1))
                is_open = False
        return (",\n" + " " * column).join(lines)

    def call(self, value: object, argument: object, column: int, trailing: int) -> str:
        name = type(value).__name__
        return f"{name}({self.render(argument, column + len(name) + 1, trailing + 1)})"

    def wrapped(self, pieces: list, column: int, trailing: int) -> list[str]:
        """The reprs of runs of `pieces`, each run as long as fits a line."""
        runs = pieces[:1]
        for index, piece in enumerate(pieces[1:], 2):
            room = self.width - column - (trailing if index == len(pieces) else 0)
            if len(repr(runs[-1] + piece)) <= room:
                runs[-1] += piece
            else:
                runs.append(piece)
        return [repr(run) for run in runs]

    # Each of these spreads one type over several lines, or gives "" to keep it on one.

    def a_dict(self, value: dict, column: int, trailing: int) -> str:
        body = self.entries(self.printer._pairs(value), column, trailing + 1)
        return "{" + self.padding() + body + "}"

    def a_list(self, value: list, column: int, trailing: int) -> str:
        return f"[{self.items(value, column, trailing + 1)}]"

    def a_tuple(self, value: tuple, column: int, trailing: int) -> str:
        closing = ",)" if len(value) == 1 else ")"
        return "(" + self.items(value, column, trailing + len(closing)) + closing

    def a_set(self, value: set, column: int, trailing: int) -> str:
        if not value:
            return ""
        opening, closing = ("{", "}") if type(value) is set else (type(value).__name__ + "({", "})")
        body = self.items(_in_order(value), column + len(opening) - 1, trailing + len(closing))
        return opening + body + closing

    def a_str(self, value: str, column: int, trailing: int) -> str:
        margin = 1 if len(self.enclosing) == 1 else 0
        column += margin
        lines = value.splitlines(keepends=True)
        parts = []
        for index, line in enumerate(lines, 1):
            after = trailing + margin if index == len(lines) else 0
            parts += self.wrapped(_words(line), column, after)
        if len(parts) < 2:
            return ""
        text = ("\n" + " " * column).join(parts)
        return f"({text})" if margin else text

    def a_bytes(self, value: bytes, column: int, trailing: int) -> str:
        if len(value) <= 4:
            return repr(value)
        margin = 1 if len(self.enclosing) == 1 else 0
        text = self.bytes_in_lines(value, column + margin, trailing + margin)
        return f"({text})" if margin else text

    def a_bytearray(self, value: bytearray, column: int, trailing: int) -> str:
        if not value:
            return ""
        return f"bytearray({self.bytes_in_lines(bytes(value), column + 10, trailing + 1)})"

    def bytes_in_lines(self, value: bytes, column: int, trailing: int) -> str:
        pieces = [value[start : start + 4] for start in range(0, len(value), 4)]
        parts = self.wrapped(pieces, column, trailing if len(value) % 4 else 0)
        return ("\n" + " " * column).join(parts)

    def attributes(self, name: str, pairs: Iterable, column: int, trailing: int) -> str:
        labelled = [
            (f"{key}=", _Verbatim() if id(item) in self.enclosing else item) for key, item in pairs
        ]
        return f"{name}({self.labelled(labelled, column + len(name) + 1, trailing)})"

    def dataclass(self, value: object, column: int, trailing: int) -> str:
        from dataclasses import fields

        pairs = [(field.name, getattr(value, field.name)) for field in fields(value) if field.repr]
        return self.attributes(type(value).__name__, pairs, column, trailing)

    def a_namespace(self, value: object, column: int, trailing: int) -> str:
        name = "namespace" if type(value).__module__ == "types" else type(value).__name__
        return self.attributes(name, vars(value).items(), column, trailing)

    def a_proxy(self, value: object, column: int, trailing: int) -> str:
        return self.call(value, value.copy(), column, trailing)

    def an_ordered_dict(self, value: dict, column: int, trailing: int) -> str:
        return self.call(value, list(value.items()), column, trailing) if value else ""

    def a_default_dict(self, value: dict, column: int, trailing: int) -> str:
        if not value:
            return ""
        name = type(value).__name__
        column += len(name) + 1
        body = self.a_dict(value, column, trailing + 1)
        return f"{name}({self.flat(value.default_factory)},\n{' ' * column}{body})"

    def a_counter(self, value: dict, column: int, trailing: int) -> str:
        if not value:
            return ""
        name = type(value).__name__
        body = self.entries(value.most_common(), column + len(name) + 1, trailing + 2)
        return name + "({" + self.padding() + body + "})"

    def a_chain_map(self, value: object, column: int, trailing: int) -> str:
        name = type(value).__name__
        layers = [("", layer) for layer in value.maps]
        return f"{name}({self.labelled(layers, column + len(name) + 1, trailing + 1)})"

    def a_deque(self, value: object, column: int, trailing: int) -> str:
        if not value:
            return ""
        name = type(value).__name__
        column += len(name) + 1
        if value.maxlen is None:
            return f"{name}([{self.items(value, column, trailing + 2)}])"
        return f"{name}([{self.items(value, column, 2)}],\n{' ' * column}maxlen={value.maxlen})"

    def a_wrapper(self, value: object, column: int, trailing: int) -> str:
        # The wrapper is no level of nesting, since it prints as its data does.
        del self.enclosing[id(value)]
        text = self.render(value.data, column, trailing)
        self.enclosing[id(value)] = 1
        return text


class _Verbatim:
    """Stands for an attribute that leads back to its owner."""

    def __repr__(self) -> str:
        return "..."


def _words(line: str) -> list[str]:
    """`line` cut after each run of white space."""
    cuts = [i for i in range(1, len(line)) if line[i - 1].isspace() and not line[i].isspace()]
    return [line[start:end] for start, end in zip([0, *cuts], [*cuts, None])]


_SPREADERS = {
    "dict": _Layout.a_dict,
    "list": _Layout.a_list,
    "tuple": _Layout.a_tuple,
    "set": _Layout.a_set,
    "frozenset": _Layout.a_set,
    "str": _Layout.a_str,
    "bytes": _Layout.a_bytes,
    "bytearray": _Layout.a_bytearray,
    "mappingproxy": _Layout.a_proxy,
    "SimpleNamespace": _Layout.a_namespace,
    "OrderedDict": _Layout.an_ordered_dict,
    "defaultdict": _Layout.a_default_dict,
    "Counter": _Layout.a_counter,
    "ChainMap": _Layout.a_chain_map,
    "deque": _Layout.a_deque,
    "UserDict": _Layout.a_wrapper,
    "UserList": _Layout.a_wrapper,
    "UserString": _Layout.a_wrapper,
}
