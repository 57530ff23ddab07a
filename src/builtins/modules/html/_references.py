"""Reading character references, as the HTML Standard's tokenizer does."""

_DECIMAL = "0123456789"
_HEXADECIMAL = _DECIMAL + "abcdefABCDEF"
_ALPHANUMERIC = _DECIMAL + "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
_LONGEST_BARE_NAME = 6

# These spare most scripts the whole table.
_COMMON = {"amp;": "&", "apos;": "'", "gt;": ">", "lt;": "<", "nbsp;": "\xa0", "quot;": '"'}


def _character(point: int) -> str:
    if point == 0 or 0xD800 <= point <= 0xDFFF or point > 0x10FFFF:
        return "\ufffd"
    if 0x80 <= point <= 0x9F:
        return bytes([point]).decode("cp1252", "ignore") or chr(point)
    is_control = point == 0x7F or (point < 32 and point not in (9, 10, 12, 13))
    is_noncharacter = 0xFDD0 <= point <= 0xFDEF or point & 0xFFFE == 0xFFFE
    return "" if is_control or is_noncharacter else chr(point)


def _expand_number(piece: str) -> str:
    is_hex = piece.startswith(("#x", "#X"))
    body = piece[1 + is_hex :]
    rest = body.lstrip(_HEXADECIMAL if is_hex else _DECIMAL)
    if digits := body[: len(body) - len(rest)]:
        return _character(int(digits, 16 if is_hex else 10)) + rest.removeprefix(";")
    return "&" + piece


def _expand_name(piece: str, in_attribute: bool) -> str:
    end = len(piece) - len(piece.lstrip(_ALPHANUMERIC))
    name = piece[: end + 1]
    if name in _COMMON:
        return _COMMON[name] + piece[end + 1 :]
    from html.entities import html5

    if name in html5:
        return html5[name] + piece[end + 1 :]
    # A few names need no semicolon. In an attribute they must stand alone, to spare query strings.
    if in_attribute:
        sizes = () if name.endswith("=") else (end,)
    else:
        sizes = range(min(end, _LONGEST_BARE_NAME), 1, -1)
    for size in sizes:
        if piece[:size] in html5:
            return html5[piece[:size]] + piece[size:]
    return "&" + piece


def expand(text: str, in_attribute: bool) -> str:
    """`text` with its character references replaced."""
    if "&" not in text:
        return text
    first, *pieces = text.split("&")
    return first + "".join(
        [
            _expand_number(piece) if piece.startswith("#") else _expand_name(piece, in_attribute)
            for piece in pieces
        ]
    )
