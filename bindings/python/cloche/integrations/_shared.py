"""What every adapter needs: its framework, the caller's options, and values that are safe to walk."""

import contextlib
import inspect
from collections.abc import Iterator, Mapping
from typing import Any

import cloche

_LARGEST_TEXT = 1 << 28
_ITEM_COST = 32
_LONGEST_INT_BITS = 14_000  # str() refuses more than 4,300 digits


@contextlib.contextmanager
def needs_extra(extra: str) -> Iterator[None]:
    """Surrounds the imports of a framework."""
    try:
        yield
    except ImportError as error:
        advice = f"this adapter needs pip install 'cloche[{extra}]'"
        raise ImportError(f"{error}: {advice}", name=error.name) from error


def session_options(options: Mapping[str, Any]) -> dict[str, Any]:
    """Refuses what `Session` would, now rather than in the middle of an agent's run."""
    inspect.signature(cloche.Session).bind((), **options)
    kept = dict(options)
    if isinstance(kept.get("modules"), Iterator):  # every session reads it
        kept["modules"] = list(kept["modules"])
    cloche.Session(**kept)
    return kept


def describe(tools: cloche.Tools, options: Mapping[str, Any]) -> str:
    """What the model is told about sessions that have these tools and options."""
    return tools.prompt(limits=options.get("limits"), modules=options.get("modules"))


def check_printable(value: object) -> None:
    """Raises ValueError unless a framework can write `value` as text in bounded time.

    A script needs a few lines to make a list that shares its parts and unfolds to terabytes.
    """
    sizes: dict[int, int] = {}

    def size_of(item: object) -> int:
        if isinstance(item, int) and item.bit_length() > _LONGEST_INT_BITS:
            raise ValueError("the value holds an integer that is too long to pass on")
        if isinstance(item, cloche.Opaque):
            return _ITEM_COST + len(item.repr)
        if isinstance(item, (str, bytes)):
            return _ITEM_COST + len(item)
        if not isinstance(item, (list, tuple, set, frozenset, dict)):
            return _ITEM_COST
        if id(item) not in sizes:
            parts = [*item, *item.values()] if isinstance(item, dict) else item
            sizes[id(item)] = _ITEM_COST + sum(map(size_of, parts))
        return sizes[id(item)]

    try:
        size = size_of(value)
    except RecursionError:
        raise ValueError("the value is nested too deeply to pass on, or holds itself") from None
    if size > _LARGEST_TEXT:
        raise ValueError("the value is too large to pass on")
