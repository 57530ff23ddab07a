"""Time zones by their IANA names, from data that the host supplies."""

from _datetime import RuleZone

import _host
from _core import hint, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import BinaryIO, Self

__all__ = ["TZPATH", "ZoneInfo", "ZoneInfoNotFoundError"]

TZPATH = ()


class ZoneInfoNotFoundError(KeyError):
    __module__ = "zoneinfo._common"


def _check_key(key: str) -> None:
    if not isinstance(key, str):
        raise TypeError(f"expected str, bytes or os.PathLike object, not {type(key).__name__}")
    if key.startswith("/"):
        raise ValueError(f"ZoneInfo keys may not be absolute paths, got: {key}")
    parts = key.split("/")
    if parts[0] == "..":
        raise ValueError(f"ZoneInfo keys must refer to subdirectories of TZPATH, got: {key}")
    if "" in parts or "." in parts or ".." in parts:
        raise ValueError(f"ZoneInfo keys must be normalized relative paths, got: {key}")


class ZoneInfo(RuleZone):
    """The zone called `key`, such as "Europe/Paris". Each key gives the same object every time."""

    def __new__(cls, key: str) -> Self:
        cache = state(ZoneInfo)
        zone = cache.get((cls, key))
        if zone is None:
            zone = cache[cls, key] = cls.no_cache(key)
        return zone

    @classmethod
    def no_cache(cls, key: str) -> Self:
        """A new object for the zone called `key`."""
        _check_key(key)
        data = _host.time_zone(key)
        if data is None:
            error = ZoneInfoNotFoundError(f"No time zone found with key {key}")
            raise hint(error, "a key is an IANA name such as 'America/New_York'")
        return RuleZone.__new__(cls, data, key)

    @classmethod
    def from_file(cls, file: BinaryIO, /, key: str | None = None) -> Self:
        """The zone whose TZif data is in the binary stream `file`."""
        zone = RuleZone.__new__(cls, file.read(), key)
        zone._origin = repr(file)
        return zone

    @classmethod
    def clear_cache(cls, *, only_keys: Iterable[str] | None = None) -> None:
        cache = state(ZoneInfo)
        if only_keys is None:
            only_keys = [key for owner, key in cache if owner is cls]
        for key in only_keys:
            cache.pop((cls, key), None)

    def __repr__(self) -> str:
        name = "zoneinfo.ZoneInfo" if type(self) is ZoneInfo else type(self).__name__
        if self.key is None:
            return f"{name}.from_file({self._origin})"
        return f"{name}(key={self.key!r})"

    def __str__(self) -> str:
        return repr(self) if self.key is None else self.key

    def __copy__(self) -> Self:
        return self

    def __deepcopy__(self, memo: dict) -> Self:
        return self
