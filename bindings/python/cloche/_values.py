"""Values at the boundary: the parts of copying that are easier in Python, and bounded reprs."""

import keyword
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timezone, tzinfo
from types import CodeType
from typing import Any

_BRACKETS: dict[type, Sequence[str]] = {
    list: "[]",
    tuple: "()",
    dict: "{}",
    set: "{}",
    frozenset: ("frozenset({", "})"),
}
# The packages whose classes are shown by their own repr.
_SHOWN = {"cloche", "datetime", "decimal", "enum", "fractions", "pathlib", "uuid", "zoneinfo"}
_IS_COROUTINE = 0x80  # inspect.CO_COROUTINE, without that slow import
_DEEPEST_REPR = 50
_LONGEST_INT_BITS = 14_000
_LONGEST_ARGUMENT = 200
_LONGEST_FOR_APPROVAL = 4000


def is_name(text: object) -> bool:
    return isinstance(text, str) and text.isidentifier() and not keyword.iskeyword(text)


def as_parsed(name: str) -> str:
    """Python reads the names in source in the normal form NFKC, where "µ" is the Greek letter."""
    if name.isascii():
        return name
    import unicodedata

    return unicodedata.normalize("NFKC", name)


def check_callback(what: str, callback: object) -> None:
    """Nothing awaits a callback, so an async one would never run."""
    if not callable(callback):
        raise TypeError(f"{what} must be a function, not {callback!r}")
    function = getattr(callback, "func", callback)  # of a partial
    code = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    if isinstance(code, CodeType) and code.co_flags & _IS_COROUTINE:
        raise TypeError(f"{what} must be a plain function, not an async one")


def identifier(text: str) -> str:
    """The nearest name that a script can write: "get-weather" gives "get_weather"."""
    name = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in as_parsed(text))
    if not name.isidentifier():
        return f"_{name}"
    return name if is_name(name) else f"{name}_"


def is_model(cls: type) -> bool:
    """Whether it is a Pydantic model, told without importing Pydantic."""
    return hasattr(cls, "__pydantic_validator__") and hasattr(cls, "model_fields")


def fields_of(value: Any) -> dict[str, Any] | None:
    """The fields of a dataclass or Pydantic model."""
    cls = type(value)
    if hasattr(cls, "__dataclass_fields__"):
        import dataclasses

        return {field.name: getattr(value, field.name) for field in dataclasses.fields(cls)}
    return dict(value) if is_model(cls) else None


def zone_key(zone: tzinfo) -> str | None:
    from zoneinfo import ZoneInfo

    return zone.key or None if type(zone) is ZoneInfo else None


def fixed_zone(moment: datetime | time) -> timezone | None:
    offset = moment.utcoffset()
    return None if offset is None else timezone(offset)


def named_zone(key: str) -> tzinfo:
    from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

    try:
        return ZoneInfo(key)
    except ZoneInfoNotFoundError:
        # This Python has a database of its own. The sandbox found the zone in the system's.
        with open(f"/usr/share/zoneinfo/{key}", "rb") as file:
            return ZoneInfo.from_file(file, key=key)


def _is_shown(cls: type) -> bool:
    return any(base.__module__.partition(".")[0] in _SHOWN for base in cls.__mro__)


def _leaf_repr(value: Any, max_chars: int) -> str:
    if type(value) in (str, bytes):
        return repr(value[:max_chars])
    if isinstance(value, int) and value.bit_length() > _LONGEST_INT_BITS:
        return f"<int of {value.bit_length()} bits>"
    is_scalar = value is None or isinstance(value, (int, float, complex, str, bytes, bytearray))
    if is_scalar or _is_shown(type(value)):
        return repr(value)
    # The text goes to a model, and what a handle holds is the host's secret.
    return f"<handle to a host {type(value).__name__}>"


def _repr_pieces(value: Any, max_chars: int, enclosing: tuple[int, ...]) -> Iterator[str]:
    if type(value) in (str, int, float):
        yield _leaf_repr(value, max_chars)
        return
    cls = next((base for base in _BRACKETS if isinstance(value, base)), None)
    fields = None if cls or _is_shown(type(value)) else fields_of(value)
    brackets = _BRACKETS[cls] if cls else (f"{type(value).__name__}(", ")")
    if cls is None and fields is None:
        yield _leaf_repr(value, max_chars)
    elif cls is not None and not value:
        yield repr(cls())
    elif id(value) in enclosing or len(enclosing) > _DEEPEST_REPR:
        yield "...".join(brackets)
    else:
        enclosing += (id(value),)
        yield brackets[0]
        for position, item in enumerate(value if fields is None else fields):
            yield ", " if position else ""
            if fields is not None:
                yield f"{item}="
            yield from _repr_pieces(item if fields is None else fields[item], max_chars, enclosing)
            if cls is dict:
                yield ": "
                yield from _repr_pieces(value[item], max_chars, enclosing)
        yield ",)" if cls is tuple and len(value) == 1 else brackets[1]


def short_repr(value: object, max_chars: int) -> str:
    """repr(value), cut at `max_chars`. Its cost is bounded however the value shares or nests."""
    pieces, size = [], 0
    for piece in _repr_pieces(value, max_chars, ()):
        pieces.append(piece)
        size += len(piece)
        if size > max_chars:
            return "".join(pieces)[:max_chars] + "..."
    return "".join(pieces)


def argument_for_approval(name: str, value: object, equals: str) -> str:
    """One printable line, so that a script's repr cannot pass for anything else."""
    text = short_repr(value, _LONGEST_FOR_APPROVAL)
    warning = " (too long to show in full)" * (len(text) > _LONGEST_FOR_APPROVAL)
    text = "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in text)
    return f"{name if is_name(name) else repr(name)}{warning}{equals}{text}"


def _short_form(value: object) -> object:
    from cloche._records import Opaque

    text = short_repr(value, _LONGEST_ARGUMENT)
    is_whole = len(text) <= _LONGEST_ARGUMENT and not text.startswith("<int of")
    return value if is_whole else Opaque(type(value).__name__, text)


def short_arguments(
    args: tuple[object, ...], keywords: dict[str, object] | None
) -> tuple[tuple[object, ...], dict[str, object]]:
    """A call's arguments for the log, each large one as an Opaque with the start of its repr."""
    most = 50
    named = list((keywords or {}).items())[:most]
    return (
        tuple(map(_short_form, args[:most])),
        {name[:_LONGEST_ARGUMENT]: _short_form(value) for name, value in named},
    )
