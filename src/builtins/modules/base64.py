"""The Base16, Base32, Base64 and Base85 encodings."""

from binascii import Error, a2b_base64, b2a_base64, hexlify, unhexlify

from _armor import as_ascii, as_bytes

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import BinaryIO

__all__ = [
    "a85decode",
    "a85encode",
    "b16decode",
    "b16encode",
    "b32decode",
    "b32encode",
    "b32hexdecode",
    "b32hexencode",
    "b64decode",
    "b64encode",
    "b85decode",
    "b85encode",
    "decode",
    "decodebytes",
    "encode",
    "encodebytes",
    "standard_b64decode",
    "standard_b64encode",
    "urlsafe_b64decode",
    "urlsafe_b64encode",
    "z85decode",
    "z85encode",
]

_DIGITS = b"0123456789"
_UPPER = b"ABCDEFGHIJKLMNOPQRSTUVWXYZ"
_BASE32 = _UPPER + b"234567"
_BASE32_HEX = _DIGITS + _UPPER[:22]
_ASCII85 = bytes(range(33, 118))
_BASE85 = _DIGITS + _UPPER + _UPPER.lower() + b"!#$%&()*+-;<=>?@^_`{|}~"
_Z85 = _DIGITS + _UPPER.lower() + _UPPER + b".-:+=^!/*?&<>()[]{}@%$#"


def _bytes_of(
    data: object, complaint: str = "memoryview: a bytes-like object is required, not {!r}"
) -> bytes:
    if type(data) is bytes:
        return data
    try:
        return as_bytes(data)
    except TypeError:
        raise TypeError(complaint.format(type(data).__name__)) from None


def _encoded(text: str | bytes) -> bytes:
    if isinstance(text, str):
        return as_ascii(text)
    return _bytes_of(text, "argument should be a bytes-like object or ASCII string, not {!r}")


def _chunks(data: bytes, size: int) -> list[bytes]:
    return [data[at : at + size] for at in range(0, len(data), size)]


def _of_length(chars: bytes, length: int) -> bytes:
    if len(chars) != length:
        raise AssertionError(repr(chars))
    return chars


# --- Base64 ---


def b64encode(s: bytes, altchars: bytes | None = None) -> bytes:
    """Base64, with the two `altchars` in place of + and /."""
    text = b2a_base64(s, newline=False)
    if altchars is None:
        return text
    return text.translate(bytes.maketrans(b"+/", _of_length(altchars, 2)))


def b64decode(s: str | bytes, altchars: str | bytes | None = None, validate: bool = False) -> bytes:
    """Decodes Base64. Foreign characters are skipped, unless `validate` makes them an error."""
    text = _encoded(s)
    if altchars is not None:
        text = text.translate(bytes.maketrans(_of_length(_encoded(altchars), 2), b"+/"))
    return a2b_base64(text, strict_mode=validate)


def standard_b64encode(s: bytes) -> bytes:
    return b64encode(s)


def standard_b64decode(s: str | bytes) -> bytes:
    return b64decode(s)


def urlsafe_b64encode(s: bytes) -> bytes:
    return b64encode(s, b"-_")


def urlsafe_b64decode(s: str | bytes) -> bytes:
    return b64decode(s, b"-_")


def encodebytes(s: bytes) -> bytes:
    """Base64 in lines of 76 characters, as MIME has it."""
    data = _bytes_of(s, "expected bytes-like object, not {}")
    return b"".join(map(b2a_base64, _chunks(data, 57)))


def decodebytes(s: bytes) -> bytes:
    return a2b_base64(_bytes_of(s, "expected bytes-like object, not {}"))


def encode(input: BinaryIO, output: BinaryIO) -> None:
    """`encodebytes`, from one binary stream to another."""
    output.write(encodebytes(input.read()))


def decode(input: BinaryIO, output: BinaryIO) -> None:
    """`decodebytes`, line by line from one binary stream to another."""
    while line := input.readline():
        output.write(a2b_base64(line))


# --- Base16 and Base32 ---


def b16encode(s: bytes) -> bytes:
    return hexlify(s).upper()


def b16decode(s: str | bytes, casefold: bool = False) -> bytes:
    text = _encoded(s).upper() if casefold else _encoded(s)
    if text.strip(_BASE32_HEX[:16]):
        raise Error("Non-base16 digit found")
    return unhexlify(text)


def _encode32(source: bytes, alphabet: bytes) -> bytes:
    data = _bytes_of(source)
    values = bytearray()
    for group in _chunks(data + bytes(-len(data) % 5), 5):
        number = int.from_bytes(group)
        values.extend([number >> shift & 31 for shift in (35, 30, 25, 20, 15, 10, 5, 0)])
    used = bytes(values[: (8 * len(data) + 4) // 5])
    return used.translate(alphabet.ljust(256)).ljust(len(values), b"=")


def _decode32(text: bytes, alphabet: bytes, casefold: bool) -> bytes:
    digits = (text.upper() if casefold else text).rstrip(b"=")
    if len(text) % 8 == 0 and digits.strip(alphabet):
        raise Error("Non-base32 digit found")
    if len(text) % 8 or len(text) - len(digits) not in (0, 1, 3, 4, 6):
        raise Error("Incorrect padding")
    size, spare_bits = divmod(5 * len(digits), 8)
    number = int(b"0" + digits.translate(bytes.maketrans(alphabet, _BASE32_HEX)), 32)
    return (number >> spare_bits).to_bytes(size)


def b32encode(s: bytes) -> bytes:
    return _encode32(s, _BASE32)


def b32decode(s: str | bytes, casefold: bool = False, map01: str | bytes | None = None) -> bytes:
    """Decodes Base32. With `map01`, the digit 0 is read as O, and 1 as that letter."""
    text = _encoded(s)
    if map01 is not None:
        text = text.translate(bytes.maketrans(b"01", b"O" + _of_length(_encoded(map01), 1)))
    return _decode32(text, _BASE32, casefold)


def b32hexencode(s: bytes) -> bytes:
    return _encode32(s, _BASE32_HEX)


def b32hexdecode(s: str | bytes, casefold: bool = False) -> bytes:
    return _decode32(_encoded(s), _BASE32_HEX, casefold)


# --- Base85 ---


def _encode85(source: bytes, alphabet: bytes, pad: bool, short_forms: dict[bytes, bytes]) -> bytes:
    data = _bytes_of(source)
    if pad:
        data += bytes(-len(data) % 4)

    def spell(group: bytes) -> bytes:
        number = int.from_bytes(group.ljust(4, b"\0"))
        units = (85**4, 85**3, 85**2, 85, 1)[: len(group) + 1]
        return bytes([alphabet[number // unit % 85] for unit in units])

    return b"".join([short_forms.get(group) or spell(group) for group in _chunks(data, 4)])


def _decode_group(group: bytes, alphabet: bytes) -> bytes | None:
    """What up to five valid digits stand for, or None if that is more than 32 bits."""
    number = 0
    for char in group.ljust(5, alphabet[-1:]):
        number = number * 85 + alphabet.index(char)
    return None if number >> 32 else number.to_bytes(4)[: len(group) - 1]


def _decode85(source: str | bytes, alphabet: bytes, name: str) -> bytes:
    out = bytearray()
    for index, group in enumerate(_chunks(_encoded(source), 5)):
        if rest := group.lstrip(alphabet):
            raise ValueError(
                f"bad {name} character at position {5 * index + len(group) - len(rest)}"
            )
        if (decoded := _decode_group(group, alphabet)) is None:
            raise ValueError(f"{name} overflow in hunk starting at byte {5 * index}")
        out += decoded
    return bytes(out)


def b85encode(b: bytes, pad: bool = False) -> bytes:
    return _encode85(b, _BASE85, pad, {})


def b85decode(b: str | bytes) -> bytes:
    return _decode85(b, _BASE85, "base85")


def z85encode(s: bytes) -> bytes:
    return _encode85(s, _Z85, False, {})


def z85decode(s: str | bytes) -> bytes:
    return _decode85(s, _Z85, "z85")


def a85encode(
    b: bytes, *, foldspaces: bool = False, wrapcol: int = 0, pad: bool = False, adobe: bool = False
) -> bytes:
    """Ascii85. `adobe` frames it in <~ and ~>, and `foldspaces` writes y for four spaces."""
    short_forms = {bytes(4): b"z", b"    ": b"y"} if foldspaces else {bytes(4): b"z"}
    opening, closing = (b"<~", b"~>") if adobe else (b"", b"")
    text = opening + _encode85(b, _ASCII85, pad, short_forms)
    if wrapcol and text:
        width = max(wrapcol, len(closing), 1)
        lines = _chunks(text, width)
        text = b"\n".join(lines) + (b"\n" if len(lines[-1] + closing) > width else b"")
    return text + closing


def a85decode(
    b: str | bytes,
    *,
    foldspaces: bool = False,
    adobe: bool = False,
    ignorechars: bytes = b" \t\n\r\v",
) -> bytes:
    text = _encoded(b)
    if adobe:
        if not text.endswith(b"~>"):
            raise ValueError("Ascii85 encoded byte sequences must end with b'~>'")
        text = text[2 if text.startswith(b"<~") else 0 : -2]
    short_forms = {ord("z"): bytes(4), ord("y"): b"    "} if foldspaces else {ord("z"): bytes(4)}
    out, group = bytearray(), bytearray()

    def flush() -> None:
        if (decoded := _decode_group(group, _ASCII85)) is None:
            raise ValueError("Ascii85 overflow")
        out.extend(decoded)
        group.clear()

    for char in text:
        if char in _ASCII85:
            group.append(char)
            if len(group) == 5:
                flush()
        elif char in short_forms:
            if group:
                raise ValueError(f"{char:c} inside Ascii85 5-tuple")
            out += short_forms[char]
        elif char not in ignorechars:
            raise ValueError(f"Non-Ascii85 digit found: {char:c}")
    if group:
        flush()
    return bytes(out)
