"""The public dataclasses."""

import dataclasses
from typing import Any


@dataclasses.dataclass(frozen=True)
class Call:
    """A script's call of a tool."""

    id: str
    """Unique to this call of this session, so it can serve as an idempotency key."""
    name: str
    args: dict[str, Any]
    """By parameter name. In `Result.calls` a large one is an Opaque, with the start of its repr."""
    line: int


@dataclasses.dataclass(frozen=True)
class Error:
    """The exception that ended a cell."""

    type: str
    message: str
    line: int | None
    traceback: str = dataclasses.field(repr=False)
    hint: str | None


@dataclasses.dataclass(frozen=True)
class Usage:
    """What a cell used, across all its pauses."""

    time: float
    """Seconds of running, waits not counted."""
    steps: int
    peak_memory: int


@dataclasses.dataclass(frozen=True, eq=False, repr=False)
class Opaque:
    """A script's object that has no form in the host, such as a function."""

    type: str
    repr: str

    def __repr__(self) -> str:
        return self.repr


@dataclasses.dataclass(frozen=True)
class Approve:
    """Runs a pending call."""


@dataclasses.dataclass(frozen=True)
class Deny:
    """Refuses a pending call. The script gets a PermissionError that gives the reason."""

    why: str = ""


@dataclasses.dataclass(frozen=True)
class Return:
    """Answers a pending call as if the tool had returned `value`. The tool does not run."""

    value: Any


@dataclasses.dataclass(frozen=True)
class Raise:
    """Answers a pending call as if the tool had raised `error`. The tool does not run."""

    error: BaseException

    def __post_init__(self) -> None:
        if not isinstance(self.error, BaseException):
            raise TypeError(f"Raise takes an exception object, not {self.error!r}")


Decision = Approve | Deny | Return | Raise
