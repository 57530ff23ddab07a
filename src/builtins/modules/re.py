"""Regular expressions."""

from _prelude.positions import line_and_column
from _re import (
    Match,
    Pattern,
    compile,
    escape,
    findall,
    finditer,
    fullmatch,
    match,
    purge,
    search,
    split,
    sub,
    subn,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Self

__all__ = [
    "ASCII",
    "DEBUG",
    "DOTALL",
    "IGNORECASE",
    "LOCALE",
    "MULTILINE",
    "NOFLAG",
    "UNICODE",
    "VERBOSE",
    "A",
    "I",
    "L",
    "M",
    "Match",
    "Pattern",
    "PatternError",
    "RegexFlag",
    "S",
    "Scanner",
    "U",
    "X",
    "compile",
    "error",
    "escape",
    "findall",
    "finditer",
    "fullmatch",
    "match",
    "purge",
    "search",
    "split",
    "sub",
    "subn",
]


class PatternError(Exception):
    """A pattern or a replacement template is not valid."""

    def __init__(
        self, msg: str, pattern: str | bytes | None = None, pos: int | None = None
    ) -> None:
        self.msg = msg
        self.pattern = pattern
        self.pos = pos
        self.lineno = self.colno = None
        if pattern is not None and pos is not None:
            self.lineno, self.colno = line_and_column(pattern, pos)
            msg = f"{msg} at position {pos}"
            if line_and_column(pattern, len(pattern))[0] > 1:
                msg += f" (line {self.lineno}, column {self.colno})"
        super().__init__(msg)


error = PatternError

# In the order in which a combination prints them.
_FLAG_NAMES = {
    256: "ASCII",
    2: "IGNORECASE",
    4: "LOCALE",
    32: "UNICODE",
    8: "MULTILINE",
    16: "DOTALL",
    64: "VERBOSE",
    128: "DEBUG",
}
_EVERY_BIT = 511
_single_flags = {}


class RegexFlag(int):
    """A set of flags. It acts as an IntFlag does, without the cost of importing `enum`."""

    __slots__ = ()

    def __new__(cls, value: int) -> Self:
        known = _single_flags.get(value)
        return int.__new__(cls, value) if known is None else known

    @property
    def value(self) -> int:
        return int(self)

    @property
    def name(self) -> str | None:
        return "|".join(self._parts("")) or None

    def _parts(self, prefix: str) -> list[str]:
        names = [prefix + _FLAG_NAMES[flag] for flag in self] if self else [prefix + "NOFLAG"]
        unnamed = int(self) & ~sum(_FLAG_NAMES)
        return [*names, hex(unnamed)] if names and unnamed else names

    def __repr__(self) -> str:
        return "|".join(self._parts("re.")) or f"re.RegexFlag({int(self)})"

    __str__ = __repr__

    def __format__(self, spec: str) -> str:
        return format(int(self), spec) if spec else repr(self)

    def __iter__(self) -> Iterator[RegexFlag]:
        return (_single_flags[bit] for bit in _FLAG_NAMES if int(self) & bit)

    def __len__(self) -> int:
        return self.bit_count()

    def __contains__(self, other: RegexFlag) -> bool:
        return self & other == other

    def __or__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) | int(other)) if isinstance(other, int) else NotImplemented

    def __and__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) & int(other)) if isinstance(other, int) else NotImplemented

    def __xor__(self, other: int) -> RegexFlag:
        return RegexFlag(int(self) ^ int(other)) if isinstance(other, int) else NotImplemented

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__

    def __invert__(self) -> RegexFlag:
        return RegexFlag(~int(self) & _EVERY_BIT)


def _flag(value: int, *aliases: str) -> RegexFlag:
    flag = _single_flags[value] = RegexFlag(value)
    for name in (_FLAG_NAMES.get(value, "NOFLAG"), *aliases):
        setattr(RegexFlag, name, flag)
    return flag


NOFLAG = _flag(0)
IGNORECASE = I = _flag(2, "I")
LOCALE = L = _flag(4, "L")
MULTILINE = M = _flag(8, "M")
DOTALL = S = _flag(16, "S")
UNICODE = U = _flag(32, "U")
VERBOSE = X = _flag(64, "X")
DEBUG = _flag(128)
ASCII = A = _flag(256, "A")


class Scanner:
    """Cuts text into tokens by a list of (pattern, action) pairs. The first that matches wins."""

    def __init__(self, lexicon: list, flags: int = 0) -> None:
        self.lexicon = lexicon
        self._rules = [(compile(source, flags), action) for source, action in lexicon]

    def scan(self, string: str) -> tuple[list, str]:
        """The tokens, and the rest of the text from where no rule makes progress."""
        tokens = []
        position = 0
        while True:
            for pattern, action in self._rules:
                if found := pattern.match(string, position):
                    break
            else:
                found = None
            if found is None or found.end() == position:
                return tokens, string[position:]
            self.match = found
            token = action(self, found[0]) if callable(action) else action
            if token is not None:
                tokens.append(token)
            position = found.end()
