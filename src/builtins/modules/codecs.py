"""The registry of encodings and error handlers, and conversion piece by piece."""

import _text
from _codec_registry import handlers, searchers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator
    from typing import Any, Self

__all__ = [
    "BOM",
    "BOM_BE",
    "BOM_LE",
    "BOM_UTF8",
    "BOM_UTF16",
    "BOM_UTF16_BE",
    "BOM_UTF16_LE",
    "BOM_UTF32",
    "BOM_UTF32_BE",
    "BOM_UTF32_LE",
    "Codec",
    "CodecInfo",
    "IncrementalDecoder",
    "IncrementalEncoder",
    "backslashreplace_errors",
    "decode",
    "encode",
    "escape_decode",
    "getdecoder",
    "getencoder",
    "getincrementaldecoder",
    "getincrementalencoder",
    "getreader",
    "getwriter",
    "ignore_errors",
    "iterdecode",
    "iterencode",
    "lookup",
    "lookup_error",
    "namereplace_errors",
    "register",
    "register_error",
    "replace_errors",
    "strict_errors",
    "unregister",
    "xmlcharrefreplace_errors",
]

BOM_UTF8 = b"\xef\xbb\xbf"
BOM = BOM_LE = BOM_UTF16 = BOM_UTF16_LE = b"\xff\xfe"
BOM_BE = BOM_UTF16_BE = b"\xfe\xff"
BOM_UTF32 = BOM_UTF32_LE = b"\xff\xfe\0\0"
BOM_UTF32_BE = b"\0\0\xfe\xff"

# For each encoding with a byte order mark: the marks, and how to decode what follows each.
_MARKS = {
    "utf-8-sig": {BOM_UTF8: "utf-8"},
    "utf-16": {BOM_UTF16_LE: "utf-16-le", BOM_UTF16_BE: "utf-16-be"},
    "utf-32": {BOM_UTF32_LE: "utf-32-le", BOM_UTF32_BE: "utf-32-be"},
}


class CodecInfo(tuple):
    def __new__(
        cls,
        encode: Callable,
        decode: Callable,
        streamreader: Callable | None = None,
        streamwriter: Callable | None = None,
        incrementalencoder: Callable | None = None,
        incrementaldecoder: Callable | None = None,
        name: str | None = None,
        *,
        _is_text_encoding: bool = True,
    ) -> Self:
        info = super().__new__(cls, (encode, decode, streamreader, streamwriter))
        info.encode, info.decode, info.streamreader, info.streamwriter = info
        info.incrementalencoder = incrementalencoder
        info.incrementaldecoder = incrementaldecoder
        info.name = name
        info._is_text_encoding = _is_text_encoding
        return info

    def __repr__(self) -> str:
        return f"<codecs.CodecInfo object for encoding {self.name} at {id(self):#x}>"


class Codec:
    def encode(self, input: Any, errors: str = "strict") -> tuple[Any, int]:
        raise NotImplementedError

    decode = encode


class _Incremental:
    def __init__(self, errors: str = "strict") -> None:
        self.errors = errors

    def reset(self) -> None:
        """Forgets what earlier pieces left behind."""


class IncrementalEncoder(_Incremental):
    def encode(self, input: str, final: bool = False) -> bytes:
        raise NotImplementedError


class IncrementalDecoder(_Incremental):
    def decode(self, input: bytes, final: bool = False) -> str:
        raise NotImplementedError


class _Encoder(IncrementalEncoder):
    def __init__(self, encoding: str, errors: str) -> None:
        self.errors = errors
        self._encoding = encoding
        self.reset()

    def reset(self) -> None:
        self._written_mark = b""

    def encode(self, input: str, final: bool = False) -> bytes:
        data = str.encode(input, self._encoding, self.errors).removeprefix(self._written_mark)
        self._written_mark = "".encode(self._encoding)
        return data


def _unfinished_size(data: bytes, encoding: str) -> int:
    """How many of the last bytes may be the start of a character."""
    if encoding.startswith("utf-32"):
        return len(data) % 4
    if encoding.startswith("utf-16"):
        odd = len(data) % 2
        high = len(data) - odd - (2 if encoding.endswith("be") else 1)
        return odd + (2 if high >= 0 and 0xD8 <= data[high] <= 0xDB else 0)
    if encoding.startswith("utf-8"):
        for size in range(1, min(len(data), 3) + 1):
            lead = data[-size]
            if not 0x80 <= lead < 0xC0:
                needed = 2 if lead < 0xE0 else 3 if lead < 0xF0 else 4
                return size if 0xC2 <= lead <= 0xF4 and size < needed else 0
    return 0


class _Decoder(IncrementalDecoder):
    def __init__(self, encoding: str, errors: str) -> None:
        self.errors = errors
        self._encoding = encoding
        self.reset()

    def reset(self) -> None:
        self.buffer = b""
        self._current = self._encoding

    def decode(self, input: bytes, final: bool = False) -> str:
        data = self.buffer + input
        encoding = self._current
        marks = _MARKS.get(encoding, {})
        following = next(iter(marks.values()), encoding)
        for mark, unmarked in marks.items():
            if data.startswith(mark):
                following = unmarked
        end = len(data) if final else len(data) - _unfinished_size(data, following)
        text = data[:end].decode(encoding, self.errors)
        self.buffer = data[end:]
        if end:
            self._current = following
        return text


def _wrapper(encoding: str) -> Callable:
    def wrap(stream: Any, errors: str = "strict") -> Any:
        import io

        return io.TextIOWrapper(stream, encoding, errors, newline="")

    return wrap


def _text_codec(name: str) -> CodecInfo:
    def decode(input: bytes | str, errors: str = "strict") -> tuple[str, int]:
        if isinstance(input, str) and name.endswith("escape"):
            input = input.encode()
        return _as_bytes(input).decode(name, errors), len(input)

    return CodecInfo(
        lambda input, errors="strict": (str.encode(input, name, errors), len(input)),
        decode,
        _wrapper(name),
        _wrapper(name),
        lambda errors="strict": _Encoder(name, errors),
        lambda errors="strict": _Decoder(name, errors),
        name,
    )


def _as_bytes(data: Any) -> bytes:
    if isinstance(data, str | int):
        raise TypeError(f"a bytes-like object is required, not '{type(data).__name__}'")
    return bytes(data)


def _rotate(text: str) -> str:
    letters = "abcdefghijklmnopqrstuvwxyz"
    rotated = letters[13:] + letters[:13]
    return str.translate(text, str.maketrans(letters + letters.upper(), rotated + rotated.upper()))


def _transform(key: str) -> CodecInfo | None:
    """A codec from text to text, or from bytes to bytes."""
    if key in ("rot13", "rot_13"):
        name, forwards, backwards = "rot-13", _rotate, _rotate
    elif key in ("hex", "hex_codec"):
        import binascii

        name, forwards, backwards = "hex", binascii.hexlify, binascii.unhexlify
    elif key in ("base64", "base_64", "base64_codec"):
        import base64

        name, forwards, backwards = "base64", base64.encodebytes, base64.decodebytes
    else:
        return None
    return CodecInfo(
        lambda input, errors="strict": (forwards(input), len(input)),
        lambda input, errors="strict": (backwards(input), len(input)),
        name=name,
        _is_text_encoding=False,
    )


def lookup(encoding: str, /) -> CodecInfo:
    if not isinstance(encoding, str):
        raise TypeError(f"lookup() argument must be str, not {type(encoding).__name__}")
    if name := _text.encoding_name(encoding):
        return _text_codec(name)
    key = encoding.lower().replace("-", "_").replace(" ", "_")
    for search in (_transform, *searchers()):
        if (found := search(key)) is not None:
            return found if isinstance(found, CodecInfo) else CodecInfo(*found)
    raise LookupError(f"unknown encoding: {encoding}")


def register(search_function: Callable, /) -> None:
    if not callable(search_function):
        raise TypeError("argument must be callable")
    searchers().append(search_function)


def unregister(search_function: Callable, /) -> None:
    if search_function in searchers():
        searchers().remove(search_function)


def encode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return lookup(encoding).encode(obj, errors)[0]


def decode(obj: Any, encoding: str = "utf-8", errors: str = "strict") -> Any:
    return lookup(encoding).decode(obj, errors)[0]


def escape_decode(data: bytes | str, errors: str | None = None, /) -> tuple[bytes, int]:
    """The escapes of a bytes literal, which leaves \\u, \\U and \\N as they are."""
    source = data.encode() if isinstance(data, str) else bytes(data)
    pieces = source.split(b"\\\\")
    for escape in (b"\\u", b"\\U", b"\\N"):
        pieces = [piece.replace(escape, b"\\" + escape) for piece in pieces]
    text = b"\\\\".join(pieces).decode("unicode_escape", errors or "strict")
    return bytes([ord(char) % 256 for char in text]), len(source)


def _part(name: str) -> Callable:
    def get(encoding: str) -> Callable:
        if (part := getattr(lookup(encoding), name)) is None:
            raise LookupError(encoding)
        return part

    return get


getencoder = _part("encode")
getdecoder = _part("decode")
getincrementalencoder = _part("incrementalencoder")
getincrementaldecoder = _part("incrementaldecoder")
getreader = _part("streamreader")
getwriter = _part("streamwriter")


def _convert_each(convert: Callable, pieces: Iterable, nothing: str | bytes) -> Iterator:
    for piece in pieces:
        if converted := convert(piece):
            yield converted
    if converted := convert(nothing, True):
        yield converted


def iterencode(iterator: Iterable[str], encoding: str, errors: str = "strict") -> Iterator[bytes]:
    return _convert_each(getincrementalencoder(encoding)(errors).encode, iterator, "")


def iterdecode(iterator: Iterable[bytes], encoding: str, errors: str = "strict") -> Iterator[str]:
    return _convert_each(getincrementaldecoder(encoding)(errors).decode, iterator, b"")


def _builtin_handler(name: str) -> Callable:
    def handle(error: UnicodeError, /) -> tuple[str | bytes, int]:
        if name == "strict":
            raise error
        faulty = error.object[error.start : error.end]
        if isinstance(faulty, bytes):
            return _text.decode(faulty, error.encoding.replace("charmap", "ascii"), name), error.end
        if name.startswith("surrogate"):
            return faulty.encode(error.encoding, name), error.end
        return faulty.encode("ascii", name).decode(), error.end

    return handle


strict_errors = _builtin_handler("strict")
ignore_errors = _builtin_handler("ignore")
replace_errors = _builtin_handler("replace")
backslashreplace_errors = _builtin_handler("backslashreplace")
namereplace_errors = _builtin_handler("namereplace")
xmlcharrefreplace_errors = _builtin_handler("xmlcharrefreplace")


def register_error(errors: str, handler: Callable, /) -> None:
    if not callable(handler):
        raise TypeError("handler must be callable")
    if _text.is_builtin_handler(errors):
        raise ValueError(f"cannot replace the built-in error handler '{errors}'")
    handlers()[errors] = handler


def lookup_error(name: str, /) -> Callable:
    if _text.is_builtin_handler(name):
        return _builtin_handler(name)
    if name not in handlers():
        raise LookupError(f"unknown error handler name '{name}'")
    return handlers()[name]
