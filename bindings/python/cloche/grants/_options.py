"""Checks of the options that grants share."""

import contextlib
from collections.abc import Iterable

from cloche import Limits


def byte_count(size: int | str) -> int:
    with contextlib.suppress(TypeError, ValueError):
        if (count := Limits(memory=size).memory) is not None:
            return count
    raise ValueError(f"max_size must be a count of bytes or a size such as '10MB', not {size!r}")


def strings(what: str, given: Iterable[str]) -> list[str]:
    listed = list(given)
    if isinstance(given, str) or not all(isinstance(each, str) for each in listed):
        raise TypeError(f"{what} must be a list of str, not {given!r}")
    return listed
