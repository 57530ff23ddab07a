"""A store that lasts as long as the process."""

import builtins
import itertools
import math
import threading
import time
from typing import NamedTuple

from cloche.stores._protocol import check_seconds, conflict


class _Record(NamedTuple):
    data: bytes
    version: str
    expires: float


class MemoryStore:
    """Keeps records in this process."""

    def __init__(self) -> None:
        self._records: dict[str, _Record] = {}
        self._versions = itertools.count(1)
        self._lock = threading.RLock()
        self._size_after_sweep = 0

    def load(self, id: str) -> tuple[bytes, str] | None:
        record = self._records.get(id)
        return record[:2] if record and record.expires > time.time() else None

    def save(self, id: str, data: bytes, version: str | None, ttl: float | None = None) -> str:
        check_seconds("ttl", ttl)
        with self._lock:
            if self._version_of(id) != version:
                raise conflict(id)
            expires = math.inf if ttl is None else time.time() + ttl
            record = self._records[id] = _Record(bytes(data), str(next(self._versions)), expires)
            if len(self._records) > 2 * self._size_after_sweep:
                self._sweep()
            return record.version

    def delete(self, id: str, version: str) -> None:
        with self._lock:
            if self._version_of(id) not in (None, version):
                raise conflict(id)
            self._records.pop(id, None)

    def list(self) -> builtins.list[str]:
        with self._lock:
            self._sweep()
            return [*self._records]

    def _version_of(self, id: str) -> str | None:
        found = self.load(id)
        return found[1] if found else None

    def _sweep(self) -> None:
        now = time.time()
        self._records = {id: each for id, each in self._records.items() if each.expires > now}
        self._size_after_sweep = len(self._records)
