"""Splitting and quoting text as a Unix shell does."""

from collections import deque
from io import StringIO

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import TextIO

__all__ = ["join", "quote", "shlex", "split"]

_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_WORD = _LETTERS + _LETTERS.upper() + "0123456789_"
_ACCENTED = "".join([chr(point) for point in range(0xC0, 0x100) if chr(point).isalpha()])
_NEEDS_NO_QUOTES = _WORD + "%+,-./:=@"


class shlex:
    """Cuts a string or a stream into tokens. The attributes that list characters may be changed."""

    def __init__(
        self,
        instream: str | TextIO,
        infile: str | None = None,
        posix: bool = False,
        punctuation_chars: bool | str = False,
    ) -> None:
        self._open(instream, infile)
        self.posix = posix
        self.eof = None if posix else ""
        self.commenters = "#"
        self.whitespace = " \t\r\n"
        self.whitespace_split = False
        self.quotes = "'\""
        self.escape = "\\"
        self.escapedquotes = '"'
        self.wordchars = _WORD + _ACCENTED if posix else _WORD
        self._punctuation = "();<>|&" if punctuation_chars is True else punctuation_chars or ""
        if self._punctuation:
            wider = self.wordchars + "~-./*?="
            self.wordchars = "".join([char for char in wider if char not in self._punctuation])
        self.token = ""
        self.debug = 0
        self.source = None
        self.pushback = deque()
        self.filestack = deque()
        self._unread = ""

    @property
    def punctuation_chars(self) -> str:
        return self._punctuation

    def _open(self, stream: str | TextIO, name: str | None) -> None:
        self.instream = StringIO(stream) if isinstance(stream, str) else stream
        self.infile = name
        self.lineno = 1

    def push_source(self, newstream: str | TextIO, newfile: str | None = None) -> None:
        """Reads `newstream` to its end before going on with the current one."""
        self.filestack.appendleft((self.infile, self.instream, self.lineno))
        self._open(newstream, newfile)

    def pop_source(self) -> None:
        self.instream.close()
        self.infile, self.instream, self.lineno = self.filestack.popleft()

    def sourcehook(self, newfile: str) -> tuple[str, TextIO] | None:
        """Gives the (name, stream) that a `source` request stands for, or None to skip it."""
        raise NotImplementedError("there are no files here; override sourcehook()")

    def error_leader(self, infile: str | None = None, lineno: int | None = None) -> str:
        name = self.infile if infile is None else infile
        return f'"{name}", line {self.lineno if lineno is None else lineno}: '

    def push_token(self, tok: str) -> None:
        self.pushback.appendleft(tok)

    def get_token(self) -> str | None:
        """The next token, pushed back or read from any source, or else `eof`."""
        while not self.pushback:
            token = self.read_token()
            if self.source is not None and token == self.source:
                if included := self.sourcehook(self.read_token()):
                    self.push_source(included[1], included[0])
            elif token == self.eof and self.filestack:
                self.pop_source()
            else:
                return token
        return self.pushback.popleft()

    def __iter__(self) -> shlex:
        return self

    def __next__(self) -> str:
        token = self.get_token()
        if token == self.eof:
            raise StopIteration
        return token

    def read_token(self) -> str | None:
        """The next token of the current stream."""
        char = self._read()
        while char and (char in self.whitespace or self._skip_comment(char)):
            char = self._read()
        if not char:
            return None if self.posix else ""
        self.token = ""
        if char in self.wordchars or self._escapes(char):
            self._read_word(char)
        elif char in self._punctuation:
            self._read_punctuation(char)
        elif char in self.quotes and not self.posix:
            self.token = char
            self._read_quoted(char)
            self.token += char
        elif char in self.quotes or self.whitespace_split:
            self._read_word(char)
        else:
            self.token = char
        token, self.token = self.token, ""
        return token

    def _read(self) -> str:
        char = self._unread or self.instream.read(1)
        self._unread = ""
        if char == "\n":
            self.lineno += 1
        return char

    def _escapes(self, char: str) -> bool:
        return self.posix and char in self.escape

    def _skip_comment(self, char: str) -> bool:
        if char not in self.commenters:
            return False
        self.instream.readline()
        self.lineno += 1
        return True

    def _read_in_token(self) -> str:
        """Empty where white space, the end, or in POSIX mode a comment ends the token."""
        while (char := self._read()) and char not in self.whitespace:
            if not self._skip_comment(char):
                return char
            if self.posix:
                break
        return ""

    def _read_punctuation(self, char: str) -> None:
        while char and char in self._punctuation:
            self.token += char
            char = self._read_in_token()
        self._unread = char

    def _read_word(self, char: str) -> None:
        while char:
            if self.posix and char in self.quotes:
                self._read_quoted(char)
            elif self._escapes(char):
                self.token += self._read_escaped()
            elif self._continues_word(char):
                self.token += char
            elif self._punctuation:
                self._unread = char
                return
            else:
                self.push_token(char)
                return
            char = self._read_in_token()

    def _continues_word(self, char: str) -> bool:
        if char in self.wordchars or char in self.quotes:
            return True
        return self.whitespace_split and char not in self._punctuation

    def _read_escaped(self) -> str:
        if char := self._read():
            return char
        raise ValueError("No escaped character")

    def _read_quoted(self, closer: str) -> None:
        while (char := self._read()) != closer:
            if not char:
                raise ValueError("No closing quotation")
            if self._escapes(char) and closer in self.escapedquotes:
                escaped = self._read_escaped()
                char = escaped if escaped in (char, closer) else char + escaped
            self.token += char


def split(s: str, comments: bool = False, posix: bool = True) -> list[str]:
    if s is None:
        raise ValueError("s argument must not be None")
    lexer = shlex(s, posix=posix)
    lexer.whitespace_split = True
    lexer.commenters = "#" if comments else ""
    return list(lexer)


def quote(s: str) -> str:
    """`s` as one word of a command line."""
    if not s:
        return "''"
    if not isinstance(s, str):
        raise TypeError(f"expected string object, got {type(s).__name__!r}")
    if not s.strip(_NEEDS_NO_QUOTES):
        return s
    return "'" + s.replace("'", "'\"'\"'") + "'"


def join(split_command: Iterable[str]) -> str:
    return " ".join([quote(word) for word in split_command])
