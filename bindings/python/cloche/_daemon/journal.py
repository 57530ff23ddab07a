"""What is kept in the store beside the sessions, so that a restart or another daemon finds it.

docs/daemon.md has the records and their format. Without a key, the HMAC is only a checksum.
"""

import contextlib
import hmac
import json
import re
import time
from collections.abc import Iterable

from cloche._daemon.refusals import Refusal
from cloche.client._protocol import Json
from cloche.stores import ConflictError, FileStore, SessionStore

_FORMAT = 1


class Journal:
    """Every method blocks."""

    def __init__(self, store: SessionStore, key: bytes | None) -> None:
        # Listing a folder reads each of its records, and cells far outnumber sessions.
        self._store = (
            FileStore(store.directory / "cells") if isinstance(store, FileStore) else store
        )
        self._key = key

    def read(self, name: str) -> Json | None:
        found = self._store.load(name)
        if found is None:
            return None
        head = re.match(rb"cloche journal (\d{1,9}) (\w+)\n", found[0])
        if head and int(head[1]) > _FORMAT:
            raise Refusal("unreadable", f"the record {name!r} needs a later release of cloche")
        if not head or not hmac.compare_digest(head[2], self._tag(name, found[0][head.end() :])):
            raise Refusal("unreadable", f"the record {name!r} is damaged, or has another key")
        return dict(json.loads(found[0][head.end() :]))

    def swap(self, name: str, record: Json, version: str | None, ttl: float | None) -> str:
        """As `SessionStore.save`."""
        data = json.dumps(record).encode()
        head = b"cloche journal %d %s\n" % (_FORMAT, self._tag(name, data))
        return self._store.save(name, head + data, version, ttl)

    def write(self, name: str, record: Json, ttl: float | None) -> None:
        while True:
            found = self._store.load(name)
            with contextlib.suppress(ConflictError):
                self.swap(name, record, None if found is None else found[1], ttl)
                return

    def remove(self, name: str, **expected: object) -> None:
        """Removes the record, if it has the `expected` fields."""
        found = self._store.load(name)
        if found and (not expected or expected.items() <= (self.read(name) or {}).items()):
            with contextlib.suppress(ConflictError):
                self._store.delete(name, found[1])

    def names(self) -> list[str]:
        """Of the records that have a `session`."""
        return [name for name in self._store.list() if name.startswith(("cell:", "after:"))]

    def remove_session(self, session: str, names: Iterable[str]) -> None:
        """Removes its flags, and its records among `names` but those of cells that are under way.

        Like `Sessions.delete`, it needs no key.
        """
        self.remove(f"flags:{session}")
        mark = f'"session": {json.dumps(session)}'.encode()  # spares parsing all the others
        for name in names:
            found = self._store.load(name)
            if found is None or mark not in found[0]:
                continue
            with contextlib.suppress(ConflictError, ValueError):
                record = json.loads(found[0].partition(b"\n")[2])
                if record.get("session") == session and record.get("until", 0) < time.time():
                    self._store.delete(name, found[1])

    def _tag(self, name: str, data: bytes) -> bytes:
        tag = hmac.new(self._key or b"", f"{name}\n".encode(), "sha256")
        tag.update(data)
        return tag.hexdigest().encode()
