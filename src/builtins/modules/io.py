"""Streams in memory, and the base classes for a script's own streams."""

from _io import MemoryStream, copy_stream, end_lines_with
from builtins import BlockingIOError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Any, NoReturn, Self

__all__ = [
    "DEFAULT_BUFFER_SIZE",
    "SEEK_CUR",
    "SEEK_END",
    "SEEK_SET",
    "BlockingIOError",
    "BufferedIOBase",
    "BytesIO",
    "IOBase",
    "RawIOBase",
    "StringIO",
    "TextIOBase",
    "TextIOWrapper",
    "UnsupportedOperation",
]

DEFAULT_BUFFER_SIZE = 128 * 1024
SEEK_SET = 0
SEEK_CUR = 1
SEEK_END = 2


class UnsupportedOperation(OSError, ValueError):
    pass


def _unsupported(name: str) -> Any:
    def refuse(self: IOBase, *args: object) -> NoReturn:
        raise UnsupportedOperation(name)

    return refuse


def _require_open(stream: IOBase) -> None:
    if stream.closed:
        raise ValueError("I/O operation on closed file.")


def _check_newline(newline: object) -> None:
    if newline is not None and not isinstance(newline, str):
        raise TypeError(f"newline must be str or None, not {type(newline).__name__}")
    if newline not in (None, "", "\n", "\r", "\r\n"):
        raise ValueError(f"illegal newline value: {newline!r}")


class IOBase:
    _is_closed = False

    fileno = _unsupported("fileno")
    seek = _unsupported("seek")
    truncate = _unsupported("truncate")

    @property
    def closed(self) -> bool:
        return self._is_closed

    def close(self) -> None:
        if not self._is_closed:
            try:
                self.flush()
            finally:
                self._is_closed = True

    def flush(self) -> None:
        _require_open(self)

    def isatty(self) -> bool:
        _require_open(self)
        return False

    def readable(self) -> bool:
        return False

    writable = seekable = readable

    def tell(self) -> int:
        return self.seek(0, SEEK_CUR)

    def readline(self, size: int | None = -1, /) -> Any:
        line = bytearray()
        while len(line) != size and not line.endswith(b"\n") and (byte := self.read(1)):
            line += byte
        return bytes(line)

    def readlines(self, hint: int | None = -1, /) -> list:
        if hint is None or hint <= 0:
            return list(self)
        lines = []
        for line in self:
            lines.append(line)
            hint -= len(line)
            if hint < 0 or (hint == 0 and isinstance(self, BytesIO)):
                break
        return lines

    def writelines(self, lines: Iterable, /) -> None:
        _require_open(self)
        for line in lines:
            self.write(line)

    def __iter__(self) -> Self:
        _require_open(self)
        return self

    def __next__(self) -> Any:
        if line := self.readline():
            return line
        raise StopIteration

    __enter__ = __iter__

    def __exit__(self, *details: object) -> None:
        self.close()


class RawIOBase(IOBase):
    def read(self, size: int = -1, /) -> bytes | None:
        if size < 0:
            return self.readall()
        space = bytearray(size)
        count = self.readinto(space)
        return None if count is None else bytes(space[:count])

    def readall(self) -> bytes:
        content = bytearray()
        while piece := self.read(DEFAULT_BUFFER_SIZE):
            content += piece
        return bytes(content)


class BufferedIOBase(IOBase):
    detach = _unsupported("detach")
    read = _unsupported("read")
    read1 = _unsupported("read1")
    write = _unsupported("write")

    def readinto(self, buffer: bytearray, /) -> int:
        piece = self.read(len(buffer))
        buffer[: len(piece)] = piece
        return len(piece)

    readinto1 = readinto


class TextIOBase(IOBase):
    encoding = None
    errors = None

    detach = _unsupported("detach")
    read = _unsupported("read")
    readline = _unsupported("readline")
    write = _unsupported("write")


def _copy(stream: MemoryStream, memo: dict | None = None) -> MemoryStream:
    from copy import deepcopy

    twin = MemoryStream.__new__(type(stream))
    copy_stream(stream, twin)
    vars(twin).update(vars(stream) if memo is None else deepcopy(vars(stream), memo))
    return twin


class BytesIO(MemoryStream, BufferedIOBase):
    __module__ = "_io"

    __copy__ = __deepcopy__ = _copy
    read1 = MemoryStream.read

    def __init__(self, initial_bytes: bytes | None = None) -> None:
        MemoryStream.__init__(self, False)
        if initial_bytes is not None:
            MemoryStream.write(self, initial_bytes)
            MemoryStream.seek(self, 0)


class StringIO(MemoryStream, TextIOBase):
    __module__ = "_io"

    line_buffering = False
    __copy__ = __deepcopy__ = _copy

    def __init__(self, initial_value: str | None = None, newline: str | None = "\n") -> None:
        if newline != "\n":
            _check_newline(newline)
        MemoryStream.__init__(self, True, newline)
        if isinstance(initial_value, str):
            MemoryStream.write(self, initial_value)
            MemoryStream.seek(self, 0)
        elif initial_value is not None:
            raise TypeError(
                f"initial_value must be str or None, not {type(initial_value).__name__}"
            )

    def flush(self) -> None:
        """Allowed even once the stream is closed."""


class TextIOWrapper(TextIOBase):
    """Text over a binary stream. It writes through, and its first read decodes all that is left."""

    __module__ = "_io"

    def __init__(
        self,
        buffer: Any,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        line_buffering: bool = False,
        write_through: bool = False,
    ) -> None:
        import codecs

        _check_newline(newline)
        self.buffer = buffer
        self.encoding = encoding or "utf-8"
        self.errors = errors or "strict"
        self.line_buffering = line_buffering
        self.write_through = write_through
        self._newline = newline
        self._encoder = codecs.getincrementalencoder(self.encoding)(self.errors)
        self._decoded: StringIO | None = None

    def _text(self) -> StringIO:
        _require_open(self)
        if self._decoded is None:
            text = self.buffer.read().decode(self.encoding, self.errors)
            self._decoded = StringIO(text, self._newline and "")
            end_lines_with(self._decoded, self._newline)
        return self._decoded

    @property
    def closed(self) -> bool:
        return self.buffer.closed

    def close(self) -> None:
        self.buffer.close()

    def detach(self) -> Any:
        buffer = self.buffer
        del self.buffer
        return buffer

    def flush(self) -> None:
        self.buffer.flush()

    def readable(self) -> bool:
        return self.buffer.readable()

    def writable(self) -> bool:
        return self.buffer.writable()

    def seekable(self) -> bool:
        return self.buffer.seekable()

    def read(self, size: int | None = -1, /) -> str:
        return self._text().read(size)

    def readline(self, size: int = -1, /) -> str:
        return self._text().readline(size)

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        self._decoded = None
        self.buffer.write(self._encoder.encode(text.replace("\n", self._newline or "\n")))
        return len(text)

    def tell(self) -> int:
        if self._decoded is not None and self._decoded.tell() < len(self._decoded.getvalue()):
            raise UnsupportedOperation("tell() is not supported part of the way through reading")
        return self.buffer.tell()

    def seek(self, cookie: int, whence: int = SEEK_SET, /) -> int:
        if whence == SEEK_CUR and cookie == 0:
            return self.tell()
        if whence != SEEK_SET and cookie != 0:
            origin = "cur" if whence == SEEK_CUR else "end"
            raise UnsupportedOperation(f"can't do nonzero {origin}-relative seeks")
        self._decoded = None
        position = self.buffer.seek(cookie, whence)
        if position == 0:
            self._encoder.reset()
        return position

    def truncate(self, pos: int | None = None, /) -> int:
        return self.buffer.truncate(self.tell() if pos is None else pos)
