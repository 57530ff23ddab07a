"""The two records that `Sessions` keeps for an id: the session, and the lease on it.

Each is a line that names the format, a line of JSON, the snapshots whose sizes the JSON gives, and
an HMAC-SHA256 of the record's name and all of that. Without a key, the HMAC is only a checksum.
"""

import dataclasses
import hmac
import json
import re
from collections.abc import Sequence
from typing import Any

from cloche._history import _is_short_json
from cloche._records import Call, Opaque
from cloche._snapshots import SnapshotError
from cloche._values import short_repr

SESSION, LEASE = "session:", "lease:"  # what comes before the id in a record's name

_FORMAT = 1
_TAG_SIZE = 32
_MOST_ARGUMENTS = 50
_LONGEST_ARGUMENT = 500


@dataclasses.dataclass(frozen=True)
class Saved:
    """A session as the last cell left it."""

    snapshot: bytes = b""
    """Empty for a new session."""
    before_fork: bytes | None = None
    """What to go back to if the paused cell, which runs on a fork, does not succeed."""
    cell: str = ""
    """The `Lease.cell` under which it was saved."""
    ttl: float | None = None

    @property
    def settled(self) -> bytes:
        """The snapshot whose variables remain if the paused cell goes no further."""
        return self.snapshot if self.before_fork is None else self.before_fork


@dataclasses.dataclass
class Lease:
    """Who is using a session, and the calls that have started since it was saved."""

    holder: str
    cell: str
    """Names the work that made the calls. Once `Saved.cell` is the same, they are accounted for."""
    until: float = 0
    """When, in seconds since 1970, the holder is presumed dead."""
    seconds: float = 0
    """How long each renewal lasts."""
    calls: list[Call] = dataclasses.field(default_factory=list)
    """In short form."""
    unlisted: int = 0
    """How many more there were."""
    interrupt: bool = False


def _short_form(value: object) -> object:
    text = short_repr(value, _LONGEST_ARGUMENT)
    if len(text) <= _LONGEST_ARGUMENT and _is_short_json(value):
        return json.loads(json.dumps(value))  # a copy, which the tool cannot change
    return Opaque(value.type if isinstance(value, Opaque) else type(value).__name__, text)


def short_call(call: Call) -> Call:
    """The call with an `Opaque` for each argument that is large or has no JSON form."""
    listed = list(call.args.items())[:_MOST_ARGUMENTS]
    args = {name[:_LONGEST_ARGUMENT]: _short_form(value) for name, value in listed}
    return dataclasses.replace(call, args=args)


def _call_to_json(call: Call) -> dict[str, Any]:
    args = {
        name: vars(value) if isinstance(value, Opaque) else {"value": value}
        for name, value in call.args.items()
    }
    return {"id": call.id, "name": call.name, "args": args, "line": call.line}


def _call_from_json(fields: dict[str, Any]) -> Call:
    args = {
        name: form["value"] if "value" in form else Opaque(form["type"], form["repr"])
        for name, form in fields["args"].items()
    }
    return Call(fields["id"], fields["name"], args, fields["line"])


class Codec:
    """Writes and reads the records of one id. What cannot be read raises SnapshotError."""

    def __init__(self, id: str, key: bytes | None) -> None:
        self._id = id
        self._key = key

    def write_session(self, saved: Saved) -> bytes:
        snapshots = [each for each in (saved.snapshot, saved.before_fork) if each is not None]
        return self._write(SESSION, {"cell": saved.cell, "ttl": saved.ttl}, snapshots)

    def read_session(self, data: bytes) -> Saved:
        fields, at = self._read_fields(data)
        self._verify(SESSION, data, fields)
        end = at + fields["sizes"][0]
        before_fork = data[end : end + fields["sizes"][1]] if len(fields["sizes"]) > 1 else None
        return Saved(data[at:end], before_fork, fields["cell"], fields["ttl"])

    def write_lease(self, lease: Lease) -> bytes:
        return self._write(LEASE, vars(lease) | {"calls": [*map(_call_to_json, lease.calls)]}, [])

    def read_lease(self, data: bytes) -> Lease:
        fields, _ = self._read_fields(data)
        # One without calls says only how long to wait. A process with the wrong key leaves such a
        # lease, and must not lock out those with the right one.
        if fields.get("calls") != []:
            self._verify(LEASE, data, fields)
        try:
            return Lease(
                str(fields["holder"]),
                str(fields["cell"]),
                float(fields["until"]),
                float(fields["seconds"]),
                [*map(_call_from_json, fields["calls"])],
                int(fields["unlisted"]),
                bool(fields["interrupt"]),
            )
        except (ValueError, LookupError, TypeError):
            raise self._error("is damaged") from None

    def _write(self, kind: str, fields: dict[str, Any], snapshots: Sequence[bytes]) -> bytes:
        fields = fields | {"keyed": self._key is not None, "sizes": [*map(len, snapshots)]}
        parts = [f"cloche record {_FORMAT}\n{json.dumps(fields)}\n".encode(), *snapshots]
        return b"".join([*parts, self._tag(kind, parts)])

    def _read_fields(self, data: bytes) -> tuple[dict[str, Any], int]:
        found = re.match(rb"cloche record (\d{1,9})\n([^\n]*)\n?", data)
        if found is None:
            raise self._error("is damaged, or is not a session")
        if int(found[1]) > _FORMAT:
            raise self._error(f"has the format {int(found[1])}: it needs a later release of cloche")
        try:
            fields = json.loads(found[2])
        except (ValueError, RecursionError):
            fields = None
        if not isinstance(fields, dict) or "keyed" not in fields:
            raise self._error("is damaged")
        return fields, found.end()

    def _verify(self, kind: str, data: bytes, fields: dict[str, Any]) -> None:
        if fields["keyed"] and self._key is None:
            raise self._error("was saved with a key: give the same key")
        if not fields["keyed"] and self._key is not None:
            raise self._error("was saved without a key, so it cannot be trusted")
        tag = self._tag(kind, [memoryview(data)[:-_TAG_SIZE]])
        if not hmac.compare_digest(tag, data[-_TAG_SIZE:]):
            raise self._error("has another key, or was altered" if self._key else "is damaged")

    def _tag(self, kind: str, parts: Sequence[bytes | memoryview]) -> bytes:
        tag = hmac.new(self._key or b"", f"{kind}{self._id}\n".encode(), "sha256")
        for part in parts:
            tag.update(part)
        return tag.digest()

    def _error(self, what: str) -> SnapshotError:
        return SnapshotError(f"the stored session {self._id!r} {what}")
