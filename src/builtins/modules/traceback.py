"""Exceptions and call stacks as text."""

import sys

from _core import MISSING
from _prelude import tracebacks
from _prelude.wording import class_name
from _system import caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from types import TracebackType
    from typing import TextIO

__all__ = [
    "FrameSummary",
    "StackSummary",
    "TracebackException",
    "clear_frames",
    "extract_stack",
    "extract_tb",
    "format_exc",
    "format_exception",
    "format_exception_only",
    "format_list",
    "format_stack",
    "format_tb",
    "print_exc",
    "print_exception",
    "print_list",
    "print_stack",
    "print_tb",
]


class FrameSummary:
    """Also acts as the tuple (filename, lineno, name, line)."""

    def __init__(self, filename: str, lineno: int, name: str, *, line: str | None = None) -> None:
        self.filename = filename
        self.lineno = lineno
        self.name = name
        self.line = line

    def __iter__(self) -> Iterator:
        return iter((self.filename, self.lineno, self.name, self.line))

    def __getitem__(self, pos: int | slice) -> object:
        return (*self,)[pos]

    def __len__(self) -> int:
        return 4

    def __eq__(self, other: object) -> bool:
        return (*self,) == (*other,) if isinstance(other, (FrameSummary, tuple)) else NotImplemented

    def __repr__(self) -> str:
        return f"<FrameSummary file {self.filename}, line {self.lineno} in {self.name}>"


class StackSummary(list):
    """Frames, the innermost last."""

    @classmethod
    def from_list(cls, a_list: list) -> StackSummary:
        return cls([FrameSummary(*place, line=line) for *place, line in a_list])

    def format(self) -> list[str]:
        return format_list(self)


def _print(pieces: list[str], file: TextIO | None) -> None:
    print("".join(pieces), end="", file=sys.stderr if file is None else file)


def format_list(extracted_list: list) -> list[str]:
    return tracebacks.format_entries([tuple(entry) for entry in extracted_list])


def print_list(extracted_list: list, file: TextIO | None = None) -> None:
    _print(format_list(extracted_list), file)


def extract_tb(tb: TracebackType | None, limit: int | None = None) -> StackSummary:
    return StackSummary.from_list(tracebacks.extract(tb, limit))


def format_tb(tb: TracebackType | None, limit: int | None = None) -> list[str]:
    return format_list(tracebacks.extract(tb, limit))


def print_tb(
    tb: TracebackType | None, limit: int | None = None, file: TextIO | None = None
) -> None:
    _print(format_tb(tb, limit), file)


def extract_stack(f: None = None, limit: int | None = None) -> StackSummary:
    frames = []
    while (frame := caller(len(frames))) is not None:
        frames.append(frame)
    return StackSummary.from_list(tracebacks.with_lines(frames, limit)[::-1])


def format_stack(f: None = None, limit: int | None = None) -> list[str]:
    return format_list(extract_stack(f, limit))


def print_stack(f: None = None, limit: int | None = None, file: TextIO | None = None) -> None:
    _print(format_stack(f, limit), file)


def clear_frames(tb: TracebackType | None) -> None:
    """A traceback holds no variables, so there is nothing to clear."""


def _exception_among(exc: object, value: object) -> BaseException | None:
    error = exc if value is MISSING else value
    if error is not None and not isinstance(error, BaseException):
        raise TypeError(f"Exception expected for value, {type(error).__name__} found")
    return error


def format_exception(
    exc: object,
    /,
    value: object = MISSING,
    tb: TracebackType | None = MISSING,
    limit: int | None = None,
    chain: bool = True,
) -> list[str]:
    if (value is MISSING) != (tb is MISSING):
        raise ValueError("Both or neither of value and tb must be given")
    error = _exception_among(exc, value)
    if error is None:
        return format_exception_only(None)
    return tracebacks.format_exception(error, limit, chain, None, tb)


def print_exception(
    exc: object,
    /,
    value: object = MISSING,
    tb: TracebackType | None = MISSING,
    limit: int | None = None,
    file: TextIO | None = None,
    chain: bool = True,
) -> None:
    _print(format_exception(exc, value, tb, limit, chain), file)


def format_exception_only(
    exc: object, /, value: object = MISSING, *, show_group: bool = False
) -> list[str]:
    error = _exception_among(exc, value)
    if error is None:
        return ["NoneType: None\n"]
    pieces = tracebacks.format_exception_only(error)
    if show_group and isinstance(error, BaseExceptionGroup):
        for member in error.exceptions:
            pieces += ["   " + piece for piece in format_exception_only(member, show_group=True)]
    return pieces


def format_exc(limit: int | None = None, chain: bool = True) -> str:
    return "".join(format_exception(sys.exception(), limit=limit, chain=chain))


def print_exc(limit: int | None = None, file: TextIO | None = None, chain: bool = True) -> None:
    _print([format_exc(limit, chain)], file)


class TracebackException:
    """An exception with its traceback as it stood, to be formatted later."""

    def __init__(
        self,
        exc_type: type,
        exc_value: BaseException,
        exc_traceback: TracebackType | None,
        *,
        limit: int | None = None,
        lookup_lines: bool = True,
        compact: bool = False,
    ) -> None:
        self.exc_type = exc_type
        self.exc_type_str = class_name(exc_type)
        self.stack = extract_tb(exc_traceback, limit)
        self._error = exc_value
        self._traceback = exc_traceback
        self._limit = limit

    @classmethod
    def from_exception(cls, exc: BaseException, **options: object) -> TracebackException:
        return cls(type(exc), exc, exc.__traceback__, **options)

    def __str__(self) -> str:
        return tracebacks.message_of(self._error)

    def format(self, *, chain: bool = True) -> Iterator[str]:
        return iter(format_exception(None, self._error, self._traceback, self._limit, chain))

    def format_exception_only(self, *, show_group: bool = False) -> Iterator[str]:
        return iter(format_exception_only(self._error, show_group=show_group))

    def print(self, *, file: TextIO | None = None, chain: bool = True) -> None:
        _print([*self.format(chain=chain)], file)
