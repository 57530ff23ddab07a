"""Reads TOML 1.0."""

import re
from datetime import date, datetime, time

from _prelude.positions import line_and_column

__all__ = ["TOMLDecodeError", "load", "loads"]

_CONTROL = r"\x00-\x08\x0b-\x1f\x7f"
_DIGITS = r"[0-9](?:_?[0-9])*"
_WHOLE = r"[+-]?(?:0|[1-9](?:_?[0-9])*)"
_TIME = r"(?:[01][0-9]|2[0-3]):[0-5][0-9]:[0-5][0-9](?:\.[0-9]+)?"
_DATE = r"[0-9]{4}-(?:0[1-9]|1[0-2])-(?:0[1-9]|[12][0-9]|3[01])"

_SPACE = re.compile(r"[ \t]*")
_BLANKS = re.compile(r"[ \t\n]*")
_LINE = re.compile(rf"[^\n{_CONTROL}]*")
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]*")
_FORBIDDEN = {False: re.compile(rf"[\n{_CONTROL}]"), True: re.compile(f"[{_CONTROL}]")}
_PLAIN_TEXT = re.compile(rf'[^"\\\n{_CONTROL}]*')
_SCALAR = re.compile(
    r"(?P<truth>true|false)"
    rf"|(?P<datetime>{_DATE}[Tt ]{_TIME}(?:[Zz]|[+-](?:[01][0-9]|2[0-3]):[0-5][0-9])?)"
    rf"|(?P<date>{_DATE})|(?P<time>{_TIME})"
    rf"|(?P<float>[+-]?(?:inf|nan)|{_WHOLE}(?:(?:\.{_DIGITS})?[eE][+-]?{_DIGITS}|\.{_DIGITS}))"
    rf"|(?P<int>0x[0-9A-Fa-f](?:_?[0-9A-Fa-f])*|0o[0-7](?:_?[0-7])*|0b[01](?:_?[01])*|{_WHOLE})"
)
_HEX = re.compile("[0-9A-Fa-f]*")
_ESCAPES = {"b": "\b", "t": "\t", "n": "\n", "f": "\f", "r": "\r", '"': '"', "\\": "\\"}
_HEX_WIDTHS = {"u": 4, "U": 8}
_MOMENTS = {"datetime": datetime, "date": date, "time": time}
_DEEPEST = 400

# How a table or an array came to be decides what may add to it. One that a header merely passed
# through has no origin yet.
_HEADER, _DOTTED_KEY, _LITERAL = "header", "dotted key", "literal"


class TOMLDecodeError(ValueError):
    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg = msg
        self.doc = doc
        self.pos = pos
        self.lineno, self.colno = line_and_column(doc, pos)
        place = "end of document" if pos >= len(doc) else f"line {self.lineno}, column {self.colno}"
        super().__init__(f"{msg} (at {place})")


class _Scanner:
    """Keys, strings and other scalars."""

    def __init__(self, text: str, parse_float: object) -> None:
        self.text = text
        self.at = 0
        self.parse_float = parse_float

    def fault(self, message: str, at: int | None = None) -> TOMLDecodeError:
        return TOMLDecodeError(message, self.text, self.at if at is None else at)

    def peek(self) -> str:
        return self.text[self.at : self.at + 1]

    def take(self, expected: str) -> bool:
        is_there = self.text.startswith(expected, self.at)
        if is_there:
            self.at += len(expected)
        return is_there

    def run(self, pattern: re.Pattern) -> str:
        match = pattern.match(self.text, self.at)
        self.at = match.end()
        return match[0]

    def skip_filler(self, blanks: re.Pattern) -> None:
        self.run(blanks)
        while self.take("#"):
            self.run(_LINE)
            if self.peek() not in "\n":
                raise self.fault(f"Found invalid character {self.peek()!r}")
            self.run(blanks)

    def key(self) -> tuple[str, ...]:
        parts = []
        while not parts or self.take("."):
            self.run(_SPACE)
            if self.take('"'):
                parts.append(self.basic_string('"'))
            elif self.take("'"):
                parts.append(self.literal_string("'"))
            elif bare := self.run(_BARE_KEY):
                parts.append(bare)
            else:
                raise self.fault("Invalid initial character for a key part")
            self.run(_SPACE)
        return tuple(parts)

    def spare_quotes(self, quote: str) -> str:
        """A multi-line string may end in two quotes of its own."""
        return quote[0] * (self.take(quote[0]) + self.take(quote[0])) if len(quote) == 3 else ""

    def literal_string(self, quote: str) -> str:
        start, end = self.at, self.text.find(quote, self.at)
        if end < 0:
            raise self.fault(f"Expected {quote!r}", len(self.text))
        if bad := _FORBIDDEN[len(quote) == 3].search(self.text, start, end):
            raise self.fault(f"Found invalid character {bad[0]!r}", bad.start())
        self.at = end + len(quote)
        return self.text[start:end] + self.spare_quotes(quote)

    def basic_string(self, quote: str) -> str:
        is_multiline = len(quote) == 3
        pieces = [self.run(_PLAIN_TEXT)]
        while not self.take(quote):
            character = self.peek()
            if self.take("\\"):
                pieces.append(self.escape(is_multiline))
            elif not character:
                raise self.fault("Unterminated string")
            elif is_multiline and character in '"\n':
                pieces.append(character)
                self.at += 1
            else:
                raise self.fault(f"Illegal character {character!r}")
            pieces.append(self.run(_PLAIN_TEXT))
        return "".join(pieces) + self.spare_quotes(quote)

    def escape(self, is_multiline: bool) -> str:
        letter = self.peek()
        if is_multiline and letter in (" ", "\t", "\n"):
            self.run(_SPACE)
            if self.peek() not in "\n":
                raise self.fault("Unescaped '\\' in a string")
            self.run(_BLANKS)
            return ""
        self.at += 1
        if letter in _ESCAPES:
            return _ESCAPES[letter]
        if letter not in _HEX_WIDTHS:
            raise self.fault("Unescaped '\\' in a string")
        digits = _HEX.match(self.text, self.at, self.at + _HEX_WIDTHS[letter])[0]
        if len(digits) < _HEX_WIDTHS[letter]:
            raise self.fault("Invalid hex value")
        self.at += len(digits)
        code = int(digits, 16)
        if 0xD800 <= code <= 0xDFFF or code > 0x10FFFF:
            raise self.fault("Escaped character is not a Unicode scalar value")
        return chr(code)

    def scalar(self) -> object:
        for quote in ('"""', "'''", '"', "'"):
            if self.take(quote):
                if len(quote) == 3:
                    self.take("\n")
                return self.basic_string(quote) if quote[0] == '"' else self.literal_string(quote)
        match = _SCALAR.match(self.text, self.at)
        if match is None:
            raise self.fault("Invalid value")
        kind, spelling, self.at = match.lastgroup, match[0], match.end()
        if kind in _MOMENTS:
            try:
                return _MOMENTS[kind].fromisoformat(spelling.upper())
            except ValueError as error:
                raise self.fault("Invalid date or datetime", match.start()) from error
        if kind != "float":
            return int(spelling, 0) if kind == "int" else spelling == "true"
        number = self.parse_float(spelling)
        if isinstance(number, (dict, list)):
            raise ValueError("parse_float must not return dicts or lists")  # noqa: TRY004
        return number


class _Parser(_Scanner):
    """Arrays and tables, and the rules against defining one twice."""

    def __init__(self, text: str, parse_float: object) -> None:
        super().__init__(text, parse_float)
        self.root = {}
        self.origins = {}  # by id

    def value(self, depth: int) -> object:
        if self.peek() not in ("[", "{"):
            return self.scalar()
        if depth == _DEEPEST:
            raise RecursionError("maximum recursion depth exceeded")
        made = self.array(depth + 1) if self.peek() == "[" else self.inline_table(depth + 1)
        self.origins[id(made)] = _LITERAL
        return made

    def array(self, depth: int) -> list:
        items = []
        self.take("[")
        self.skip_filler(_BLANKS)
        while not self.take("]"):
            items.append(self.value(depth))
            self.skip_filler(_BLANKS)
            if not self.take(",") and self.peek() != "]":
                raise self.fault("Unclosed array")
            self.skip_filler(_BLANKS)
        return items

    def inline_table(self, depth: int) -> dict:
        table = {}
        self.take("{")
        self.run(_SPACE)
        while not self.take("}"):
            if table and not self.take(","):
                raise self.fault("Unclosed inline table")
            key, value = self.pair(depth)
            if self.is_sealed(table, key):
                raise self.fault(f"Cannot mutate immutable namespace {key}")
            parent = self.descend(table, key[:-1])
            if key[-1] in parent:
                raise self.fault(f"Duplicate inline table key {key[-1]!r}")
            parent[key[-1]] = value
            self.run(_SPACE)
        return table

    def pair(self, depth: int) -> tuple:
        key = self.key()
        if not self.take("="):
            raise self.fault("Expected '=' after a key in a key/value pair")
        self.run(_SPACE)
        return key, self.value(depth)

    def origins_along(self, table: object, key: tuple) -> list:
        """The origin of what each part of `key` names, as far as that exists."""
        found = []
        for part in key:
            if type(table) is not dict or part not in table:
                break
            table = table[part]
            found.append(self.origins.get(id(table)))
            if type(table) is list and table:
                table = table[-1]
        return found

    def is_sealed(self, table: dict, key: tuple) -> bool:
        return _LITERAL in self.origins_along(table, key)

    def descend(self, table: dict, key: tuple, origin: str | None = None) -> dict:
        """Makes any tables that are missing. An array of tables stands for its last."""
        for part in key:
            table = table.setdefault(part, {})
            if type(table) is list:
                table = table[-1]
            if type(table) is not dict:
                raise self.fault("Cannot overwrite a value")
            if origin is not None:
                self.origins[id(table)] = origin
        return table

    def assignment(self, section: dict, prefix: tuple) -> None:
        key, value = self.pair(0)
        origins = self.origins_along(section, key[:-1])
        if _LITERAL in origins:
            raise self.fault(f"Cannot mutate immutable namespace {prefix + key[:-1]}")
        if _HEADER in origins:
            declared = prefix + key[: origins.index(_HEADER) + 1]
            raise self.fault(f"Cannot redefine namespace {declared}")
        parent = self.descend(section, key[:-1], _DOTTED_KEY)
        if key[-1] in parent:
            raise self.fault("Cannot overwrite a value")
        parent[key[-1]] = value

    def table_header(self, key: tuple) -> dict:
        origins = self.origins_along(self.root, key)
        if _LITERAL in origins or (len(origins) == len(key) and origins[-1] is not None):
            raise self.fault(f"Cannot declare {key} twice")
        table = self.descend(self.root, key)
        self.origins[id(table)] = _HEADER
        if not self.take("]"):
            raise self.fault("Expected ']' at the end of a table declaration")
        return table

    def array_header(self, key: tuple) -> dict:
        if self.is_sealed(self.root, key):
            raise self.fault(f"Cannot mutate immutable namespace {key}")
        tables = self.descend(self.root, key[:-1]).setdefault(key[-1], [])
        if type(tables) is not list:
            raise self.fault("Cannot overwrite a value")
        self.origins[id(tables)] = _HEADER
        tables.append({})
        if not self.take("]]"):
            raise self.fault("Expected ']]' at the end of an array declaration")
        return tables[-1]

    def document(self) -> dict:
        section, prefix = self.root, ()
        self.skip_filler(_BLANKS)
        while self.peek():
            if self.take("[["):
                section = self.array_header(prefix := self.key())
            elif self.take("["):
                section = self.table_header(prefix := self.key())
            elif self.peek() in "\"'" or _BARE_KEY.match(self.peek())[0]:
                self.assignment(section, prefix)
            else:
                raise self.fault("Invalid statement")
            self.skip_filler(_SPACE)
            if self.peek() not in "\n":
                raise self.fault("Expected newline or end of document after a statement")
            self.skip_filler(_BLANKS)
        return self.root


def loads(s: str, /, *, parse_float: object = float) -> dict:
    if not isinstance(s, str):
        raise TypeError(f"Expected str object, not {type(s).__qualname__!r}")
    return _Parser(s.replace("\r\n", "\n"), parse_float).document()


def load(fp: object, /, *, parse_float: object = float) -> dict:
    data = fp.read()
    if isinstance(data, str):
        raise TypeError("File must be opened in binary mode, e.g. use `open('foo.toml', 'rb')`")
    return loads(data.decode(), parse_float=parse_float)
