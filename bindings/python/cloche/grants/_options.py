"""Checks of the options that grants share."""

from collections.abc import Iterable

from cloche._limits import _parse_size


def byte_count(size: int | str) -> int:
    count = _parse_size("max_size", size) if isinstance(size, str) else size
    if type(count) is not int or count < 0:
        raise ValueError(
            f"max_size must be a count of bytes or a size such as '10MB', not {size!r}"
        )
    return count


def strings(what: str, given: Iterable[str]) -> list[str]:
    listed = list(given)
    if isinstance(given, str) or not all(isinstance(each, str) for each in listed):
        raise TypeError(f"{what} must be a list of str, not {given!r}")
    return listed
