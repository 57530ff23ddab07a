"""JSON text to values."""

from _json import Parser

from _prelude.json import parse
from _prelude.positions import line_and_column

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

__all__ = ["JSONDecodeError", "JSONDecoder"]

_SPACE = " \t\n\r"


class JSONDecodeError(ValueError):
    """`doc` is not valid JSON at index `pos`."""

    def __init__(self, msg: str, doc: str, pos: int) -> None:
        self.msg = msg
        self.doc = doc
        self.pos = pos
        self.lineno, self.colno = line_and_column(doc, pos)
        super().__init__(f"{msg}: line {self.lineno} column {self.colno} (char {pos})")

    def __reduce__(self) -> tuple:
        return type(self), (self.msg, self.doc, self.pos)


class JSONDecoder:
    def __init__(
        self,
        *,
        object_hook: Callable | None = None,
        parse_float: Callable | None = None,
        parse_int: Callable | None = None,
        parse_constant: Callable | None = None,
        strict: bool = True,
        object_pairs_hook: Callable | None = None,
    ) -> None:
        self.object_hook = object_hook
        self.object_pairs_hook = object_pairs_hook
        self.parse_float = parse_float or float
        self.parse_int = parse_int or int
        self.parse_constant = parse_constant or float
        self.strict = strict
        # As in CPython, later changes to the attributes have no effect.
        hooks = (object_hook, object_pairs_hook, parse_float, parse_int, parse_constant)
        self.__options = (strict, hooks)

    def decode(self, s: str) -> Any:
        """The value that all of `s` stands for."""
        if not isinstance(s, str):
            raise TypeError("cannot use a string pattern on a bytes-like object")
        value, end = self.raw_decode(s, idx=len(s) - len(s.lstrip(_SPACE)))
        if extra := s[end:].lstrip(_SPACE):
            raise JSONDecodeError("Extra data", s, len(s) - len(extra))
        return value

    def raw_decode(self, s: str, idx: int = 0) -> tuple:
        """The value that starts at `idx`, and the index at which it ends."""
        if not isinstance(s, str):
            raise TypeError(f"first argument must be a string, not {type(s).__name__}")
        if idx > len(s):
            raise JSONDecodeError("Expecting value", s, idx)
        parser = Parser(s, idx, False, *self.__options)
        return parse(parser), parser.index
