"""Values at the boundary: the parts of copying that are easier in Python, and bounded reprs."""

import keyword
from collections.abc import Iterator, Sequence
from datetime import datetime, time, timezone, tzinfo
from typing import Any

_BRACKETS: dict[type, Sequence[str]] = {
    list: "[]",
    tuple: "()",
    dict: "{}",
    set: "{}",
    frozenset: ("frozenset({", "})"),
}
_DEEPEST_REPR = 50
_LONGEST_INT_BITS = 14_000
_LONGEST_ARGUMENT = 200


def is_name(text: object) -> bool:
    return isinstance(text, str) and text.isidentifier() and not keyword.iskeyword(text)


def identifier(text: str) -> str:
    """The nearest name that a script can write: "get-weather" gives "get_weather"."""
    import unicodedata

    letters = unicodedata.normalize("NFKC", text)
    name = "".join(letter if f"_{letter}".isidentifier() else "_" for letter in letters)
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


def _repr_pieces(value: Any, max_chars: int, enclosing: tuple[int, ...]) -> Iterator[str]:
    cls = type(value)
    if cls is str or cls is bytes:
        yield repr(value[:max_chars])
    elif cls is int and value.bit_length() > _LONGEST_INT_BITS:
        yield f"<int of {value.bit_length()} bits>"
    elif cls not in _BRACKETS or not value:
        yield repr(value)
    elif id(value) in enclosing or len(enclosing) > _DEEPEST_REPR:
        yield "...".join(_BRACKETS[cls])
    else:
        enclosing += (id(value),)
        for position, item in enumerate(value):
            yield ", " if position else _BRACKETS[cls][0]
            yield from _repr_pieces(item, max_chars, enclosing)
            if cls is dict:
                yield ": "
                yield from _repr_pieces(value[item], max_chars, enclosing)
        yield ",)" if cls is tuple and len(value) == 1 else _BRACKETS[cls][1]


def short_repr(value: object, max_chars: int) -> str:
    """repr(value), cut at `max_chars`. Its cost is bounded however the value shares or nests."""
    pieces, size = [], 0
    for piece in _repr_pieces(value, max_chars, ()):
        pieces.append(piece)
        size += len(piece)
        if size > max_chars:
            return "".join(pieces)[:max_chars] + "..."
    return "".join(pieces)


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
