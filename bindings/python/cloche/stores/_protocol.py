"""What a store must do."""

import builtins
from typing import Protocol, runtime_checkable

_LONGEST_SECONDS = 1e10


class ConflictError(Exception):
    """Another writer came first, and nothing was written."""

    __module__ = "cloche.stores"


class BusyError(TimeoutError):
    """A session stayed in use for longer than the caller would wait."""

    __module__ = "cloche.stores"


@runtime_checkable
class SessionStore(Protocol):
    """Bytes by id, each with a version. Any thread may call any method.

    An id is any text. A record that has expired counts as absent in all four methods.
    """

    def load(self, id: str) -> tuple[bytes, str] | None:
        """The data and its version, or None if there is no such record."""

    def save(self, id: str, data: bytes, version: str | None, ttl: float | None = None) -> str:
        """Replaces the record if its version is `version`, in one atomic step.

        With None, there must be no record yet. Otherwise it raises ConflictError. It gives the new
        version, which this id has never had before, not even before a deletion. The record expires
        after `ttl` seconds, or never.
        """

    def delete(self, id: str, version: str) -> None:
        """Removes the record, if there is one. Raises ConflictError if it has another version."""

    def list(self) -> builtins.list[str]:
        """The ids of all records, in any order."""


def conflict(id: str) -> ConflictError:
    return ConflictError(f"another writer has changed {id!r}")


def check_seconds(name: str, seconds: float | None) -> None:
    """Refuses all but None and a duration."""
    if seconds is None:
        return
    if isinstance(seconds, bool) or not isinstance(seconds, (int, float)):
        raise TypeError(f"{name} must be a number of seconds, not {seconds!r}")
    if not 0 < seconds <= _LONGEST_SECONDS:
        raise ValueError(f"{name} must be above 0 and at most 1e10 seconds, not {seconds!r}")
