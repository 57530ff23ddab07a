"""A script's value as JSON that is safe to send to another program."""

import math
from datetime import date, time
from decimal import Decimal
from typing import Any
from uuid import UUID

from cloche._records import Opaque
from cloche._values import short_repr

_DEEPEST = 100
_MOST_ITEMS = 1_000_000
_MOST_CHARACTERS = 64 << 20


def to_json(root: object) -> Any:
    """Plain JSON data. Raises TypeError or ValueError, after bounded work however `root` shares."""
    items = characters = 0

    def key_of(key: object) -> str:
        if type(key) not in (str, int):
            raise TypeError(f"a key in JSON must be str or int, not {short_repr(key, 60)}")
        return str(convert(key, 0))

    def convert(value: Any, depth: int) -> Any:
        nonlocal items, characters
        cls = type(value)
        items += 1
        characters += len(value) if cls is str else value.bit_length() // 3 if cls is int else 0
        if items > _MOST_ITEMS or characters > _MOST_CHARACTERS:
            raise ValueError("the value is too large to send as JSON")
        if depth > _DEEPEST:
            raise ValueError("the value is nested too deeply to send as JSON, or holds itself")
        if cls is dict:
            table = {key_of(key): convert(item, depth + 1) for key, item in value.items()}
            if len(table) < len(value):
                raise ValueError("two keys of a dict, an int and a str, are the same in JSON")
            return table
        if cls in (list, tuple, set, frozenset):
            return [convert(item, depth + 1) for item in value]
        if isinstance(value, (date, time)):
            return value.isoformat()
        if cls in (Decimal, UUID):
            return convert(str(value), depth)
        if cls is float and not math.isfinite(value):
            raise ValueError(f"{value} cannot be sent as JSON")
        if cls is str or cls is int:
            str(value).encode()  # refuses a lone surrogate, and an int of too many digits
        elif value is not None and cls not in (bool, float):
            raise TypeError(
                f"{value.type if cls is Opaque else cls.__name__} cannot be sent as JSON"
            )
        return value

    return convert(root, 0)
