"""What a cell may use."""

import math
from types import EllipsisType
from typing import Any

# The values in the order of _DEFAULTS, as the extension takes them.
LimitFields = tuple[float | None, ...]

_DEFAULTS = {
    "time": 10.0,
    "wall": 300.0,
    "memory": 256 << 20,
    "output": 10 << 20,
    "tool_calls": 10_000,
    "recursion": 100_000,
    "steps": None,
}
_UNITS = {"": 1, "B": 1, "KB": 1 << 10, "MB": 1 << 20, "GB": 1 << 30}
_LARGEST = 1 << 63


def _parse_size(name: str, text: str) -> int:
    import re

    found = re.fullmatch(r"\s*(\d+(?:\.\d+)?)\s*([KMG]?B|)\s*", text.upper())
    if found is None:
        raise ValueError(f"{name} must be a size such as '64MB', not {text!r}")
    return int(float(found[1]) * _UNITS[found[2]])


def _checked(name: str, value: object) -> float | None:
    if value is None or value == math.inf:
        return None
    if isinstance(value, str) and name in ("memory", "output"):
        value = _parse_size(name, value)
    if isinstance(value, bool) or not isinstance(value, (int, float)):
        raise TypeError(f"{name} must be a number or None, not {value!r}")
    if not value >= 0:
        raise ValueError(f"{name} must not be negative, and is {value!r}")
    bounded = min(value, _LARGEST)
    return float(bounded) if name in ("time", "wall") else int(bounded)


class Limits:
    """Limits on each cell. None lifts one, and a size may be written as "64MB", MB being 2**20.

    Given to a cell, they override only the fields that were named.
    """

    __module__ = "cloche"  # as pickles name it
    __slots__ = (*_DEFAULTS, "_given")

    time: float | None
    """Seconds of running, waits not counted. 10 by default."""
    wall: float | None
    """Seconds, waits counted. 300 by default."""
    memory: int | None
    """Bytes of live data. 256 MB by default."""
    output: int | None
    """Bytes printed. 10 MB by default."""
    tool_calls: int | None
    """10,000 by default."""
    recursion: int | None
    """The most that a script can ask of sys.setrecursionlimit(). 100,000 by default."""
    steps: int | None
    """A reproducible budget of work. Off by default."""
    _given: dict[str, Any]

    def __init__(
        self,
        *,
        time: float | None | EllipsisType = ...,
        wall: float | None | EllipsisType = ...,
        memory: int | str | None | EllipsisType = ...,
        output: int | str | None | EllipsisType = ...,
        tool_calls: int | None | EllipsisType = ...,
        recursion: int | None | EllipsisType = ...,
        steps: int | None | EllipsisType = ...,
    ) -> None:
        values = zip(_DEFAULTS, (time, wall, memory, output, tool_calls, recursion, steps))
        self.__setstate__(({name: _checked(name, v) for name, v in values if v is not ...},))

    def __getstate__(self) -> tuple[dict[str, Any]]:
        return (self._given,)

    def __setstate__(self, state: tuple[dict[str, Any]]) -> None:
        for name, value in (_DEFAULTS | state[0] | {"_given": state[0]}).items():
            object.__setattr__(self, name, value)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("Limits cannot be changed: make new ones")

    def __eq__(self, other: object) -> bool:
        return self._given == other._given if isinstance(other, Limits) else NotImplemented

    def __hash__(self) -> int:
        return hash(tuple(self._given.items()))

    def __repr__(self) -> str:
        return f"Limits({', '.join(f'{name}={value}' for name, value in self._given.items())})"


def merged_fields(*layers: Limits | None) -> LimitFields:
    """The defaults, overridden by what each layer names in turn."""
    fields = dict(_DEFAULTS)
    for limits in layers:
        if isinstance(limits, Limits):
            fields |= limits._given
        elif limits is not None:
            raise TypeError(f"limits must be a cloche.Limits, not {type(limits).__name__}")
    return tuple(fields.values())
