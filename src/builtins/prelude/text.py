"""The slow paths of str, bytes and print, for values that need guest code."""

from _core import MISSING, index_of, special_method, unwrap
from _text import parse_braces, parse_field_name, percent_finish, percent_requests

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Mapping
    from typing import TextIO


def print_objects(values: tuple, separator: str, end: str) -> None:
    last = len(values) - 1
    for position, value in enumerate(values):
        print(unwrap(str(value)), end=end if position == last else separator)


def print_to(file: TextIO, values: tuple, separator: str, end: str, flush: bool) -> None:
    for position, value in enumerate(values):
        if position:
            file.write(separator)
        file.write(str(value))
    file.write(end)
    if flush:
        file.flush()


def ascii_repr(value: object) -> str:
    return str.encode(repr(value), "ascii", "backslashreplace").decode()


def translate(text: str, table: Mapping) -> str:
    pieces = []
    for char in unwrap(text):
        point = ord(char)
        try:
            translation = table[point]
        except LookupError:
            translation = char
        pieces.append(char.translate({point: translation}))
    return "".join(pieces)


def to_bytes(value: object) -> bytes:
    result = special_method(value, "__bytes__")()
    if not isinstance(result, bytes):
        raise TypeError(f"__bytes__ returned non-bytes (type {type(result).__name__})")
    return unwrap(result)


def indices(items: list, _context: None) -> list[int]:
    return [index_of(item) for item in items]


def percent(pattern: str | bytes, values: object) -> str | bytes:
    is_text = isinstance(pattern, str)
    answers = [
        _percent_answer(conversion, value if key is MISSING else values[key], is_text)
        for conversion, key, value in percent_requests(pattern, values)
    ]
    return percent_finish(pattern, tuple(answers))


def _has(value: object, method: str) -> bool:
    return special_method(value, method) is not MISSING


def _percent_answer(conversion: str, value: object, is_text: bool) -> object:
    """A value that cannot be converted stays as it is, for percent_finish() to refuse."""
    if conversion in "sb":
        if is_text:
            return str(value)
        return to_bytes(value) if _has(value, "__bytes__") else value
    if conversion in "ra":
        return repr(value) if is_text and conversion == "r" else ascii(value)
    if conversion in "eEfFgG" and _has(value, "__float__"):
        return unwrap(value) if isinstance(value, float) else float(value)
    if conversion == "*" or isinstance(value, int):
        return unwrap(value)
    if conversion in "diu" and _has(value, "__int__"):
        return int(value)
    return index_of(value) if _has(value, "__index__") else value


def convert_field(value: object, conversion: str | None) -> object:
    if conversion is None:
        return value
    if conversion == "s":
        return str(value)
    if conversion == "r":
        return repr(value)
    if conversion == "a":
        return ascii(value)
    shown = conversion if " " < conversion < "\x7f" else f"\\x{ord(conversion):x}"
    raise ValueError(f"Unknown conversion specifier {shown}")


def follow_accessors(value: object, accessors: list[tuple[bool, int | str]]) -> object:
    for is_attribute, key in accessors:
        value = getattr(value, key) if is_attribute else value[key]
    return value


def expand_fields(
    pattern: str,
    parse: Callable[[str], Iterable[tuple]],
    get_field: Callable[[str], object],
    convert: Callable[[object, str | None], object],
    format_field: Callable[[object, str], str],
) -> str:
    """Formats with these four steps of string.Formatter. `get_field` gets numbered names."""
    next_index = 0
    any_manual = False

    def numbered(name: str) -> str:
        nonlocal next_index, any_manual
        first = parse_field_name(name)[0]
        if first == "":
            if any_manual:
                raise ValueError(
                    "cannot switch from manual field specification to automatic field numbering"
                )
            next_index += 1
            return f"{next_index - 1}{name}"
        if isinstance(first, int):
            if next_index:
                raise ValueError(
                    "cannot switch from automatic field numbering to manual field specification"
                )
            any_manual = True
        return name

    def expand(text: str, depth: int) -> str:
        pieces = []
        for literal, name, spec, conversion in parse(text):
            pieces.append(literal or "")
            if name is None:
                continue
            value = convert(get_field(numbered(name)), conversion)
            if spec and "{" in spec:
                if depth:
                    raise ValueError("Max string recursion exceeded")
                spec = expand(spec, depth + 1)
            pieces.append(format_field(value, spec or ""))
        return "".join(pieces)

    return expand(pattern, 0)


def _format(pattern: str, arguments: tuple | None, mapping: Mapping) -> str:
    def get_field(name: str) -> object:
        first, accessors = parse_field_name(name)
        if isinstance(first, str):
            return follow_accessors(mapping[first], accessors)
        if arguments is None:
            raise ValueError("Format string contains positional fields")
        if first >= len(arguments):
            raise IndexError(f"Replacement index {first} out of range for positional args tuple")
        return follow_accessors(arguments[first], accessors)

    return expand_fields(pattern, parse_braces, get_field, convert_field, format)


def format_arguments(pattern: str, arguments: tuple, keywords: dict | None) -> str:
    return _format(pattern, arguments, keywords or {})


def format_mapping(pattern: str, mapping: Mapping) -> str:
    return _format(pattern, None, mapping)
