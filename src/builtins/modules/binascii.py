"""Conversions between bytes and their printable encodings."""

from _armor import a2b_base64, a2b_hex, as_ascii, as_bytes, b2a_base64, crc32, crc_hqx, unhexlify
from _core import MISSING

__all__ = [
    "Error",
    "Incomplete",
    "a2b_base64",
    "a2b_hex",
    "a2b_qp",
    "a2b_uu",
    "b2a_base64",
    "b2a_hex",
    "b2a_qp",
    "b2a_uu",
    "crc32",
    "crc_hqx",
    "hexlify",
    "unhexlify",
]


class Error(ValueError):
    """The input is not in the encoding that was asked for."""


class Incomplete(Exception):
    """The input ends too soon."""


def hexlify(data: bytes, sep: str | bytes = MISSING, bytes_per_sep: int = 1) -> bytes:
    """Two hexadecimal digits for each byte."""
    data = as_bytes(data)
    return (data.hex() if sep is MISSING else data.hex(sep, bytes_per_sep)).encode()


b2a_hex = hexlify


def b2a_uu(data: bytes, /, *, backtick: bool = False) -> bytes:
    """One uuencoded line."""
    data = as_bytes(data)
    if len(data) > 45:
        raise Error("At most 45 bytes at once")
    count = (len(data) + 2) // 3
    number = int.from_bytes(data.ljust(3 * count, b"\0"))
    values = [len(data), *(number >> shift & 63 for shift in reversed(range(0, 24 * count, 6)))]
    line = bytes(32 + value for value in values) + b"\n"
    return line.replace(b" ", b"`") if backtick else line


def a2b_uu(string: str | bytes, /) -> bytes:
    """The bytes of one uuencoded line, whose trailing spaces may have been lost."""
    line = as_ascii(string)
    if not line:
        raise Error("Missing length byte")
    size = (line[0] - 32) % 64
    count = (8 * size + 5) // 6
    number = 0
    for char in line[1 : count + 1].ljust(count).replace(b"\n", b" ").replace(b"\r", b" "):
        if not 32 <= char <= 96:
            raise Error("Illegal char")
        number = number << 6 | (char - 32) % 64
    if line[count + 1 :].strip(b" `\r\n"):
        raise Error("Trailing garbage")
    return (number >> 6 * count - 8 * size).to_bytes(size)


def a2b_qp(data: str | bytes, header: bool = False) -> bytes:
    """The bytes that quoted-printable text stands for."""
    import re

    text = as_ascii(data)
    return re.sub(
        rb"=(?:([0-9A-Fa-f]{2})|(=)|\n|\r[^\n]*\n?|\Z)",
        lambda found: unhexlify(found[1]) if found[1] else found[2] or b"",
        text.replace(b"_", b" ") if header else text,
    )


def _quote_line(line: bytes, plain: bytes, is_text: bool) -> list[bytes]:
    """The rows of at most 76 characters that one line of the input becomes."""
    rows = [b""]
    for at, char in enumerate(line):
        is_last = at == len(line) - 1
        is_lone_dot = char == 46 and not rows[-1] and line[at + 1 : at + 2] in b"\0\r\n"
        if char in plain and not is_lone_dot and not (is_last and char in b" \t"):
            piece = line[at : at + 1]
        else:
            piece = b"=%02X" % char
        if len(rows[-1] + piece) > (76 if is_last and is_text and len(piece) == 1 else 75):
            rows.append(b"")
        rows[-1] += piece
    return rows


def b2a_qp(
    data: bytes, quotetabs: bool = False, istext: bool = True, header: bool = False
) -> bytes:
    """Quoted-printable text. Its lines end as the first line of `data` does."""
    data = as_bytes(data)
    newline = b"\r\n" if data[: data.find(b"\n") + 1].endswith(b"\r\n") else b"\n"
    plain = bytes(range(33, 127)).translate(None, b"=_" if header else b"=")
    plain += (b"" if quotetabs else b" \t") + (b"\r" if istext else b"")
    lines = data.replace(b"\r\n", b"\n").split(b"\n") if istext else [data]
    text = newline.join([(b"=" + newline).join(_quote_line(line, plain, istext)) for line in lines])
    return text.replace(b" ", b"_") if header else text
