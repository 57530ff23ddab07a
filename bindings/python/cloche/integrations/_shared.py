"""What every adapter needs: its framework, the caller's options, and values that are safe to walk."""

import contextlib
from collections.abc import Iterator, Mapping
from typing import Any

import cloche
from cloche._snapshots import key_bytes
from cloche._tools import ToolsLike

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


class Settings:
    """What the caller chose, checked now rather than in the middle of an agent's run."""

    def __init__(
        self, max_chars: int, options: Mapping[str, Any], key: bytes | str | None = None
    ) -> None:
        if not isinstance(max_chars, int):
            raise TypeError(f"max_chars must be an int, not {max_chars!r}")
        if "tools" in options:
            raise TypeError("this adapter takes its tools from the agent: give them to that")
        self.max_chars = max_chars
        self.key = key_bytes(key)
        self.options = dict(options)
        if isinstance(options.get("modules"), Iterator):  # every session reads it
            self.options["modules"] = list(options["modules"])
        self.session().close()

    def session(self, tools: ToolsLike = ()) -> cloche.Session:
        return cloche.Session(tools, **self.options)

    def describe(self, tools: cloche.Tools) -> str:
        """What the model is told about sessions that have these tools."""
        return tools.prompt(limits=self.options.get("limits"), modules=self.options.get("modules"))

    def text(self, result: cloche.Result) -> str:
        return result.for_model(self.max_chars)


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
