"""The parts of `re` that run guest code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Match
    from typing import Any


def substitute(substitution: Any, replace: Callable[[Match], str | bytes]) -> str | bytes | tuple:
    match = substitution.advance(None)
    while match is not None:
        match = substitution.advance(replace(match))
    return substitution.finish()


def refuse(source: str | bytes, details: tuple) -> None:
    from re import PatternError

    message, position = details
    raise PatternError(message, None if position is None else source, position)


def group(match: Any, first: object, more: tuple) -> object:
    """Match.group(), where a group's number comes from a script's __index__."""
    return tuple([match[key] for key in (first, *more)]) if more else match[first]
