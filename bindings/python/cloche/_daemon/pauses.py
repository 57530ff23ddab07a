"""The journal's records of a pause: the flags to go on with, and the cell that followed."""

import contextlib
import contextvars
import hashlib
import json
import os
from collections.abc import Iterable

from cloche import Call, Tools
from cloche._daemon.cell import LiveCell
from cloche._daemon.journal import Journal
from cloche._daemon.refusals import Refusal
from cloche.client._protocol import Json
from cloche.stores import ConflictError

current_cell: contextvars.ContextVar[LiveCell] = contextvars.ContextVar("current_cell")


def _after(session: str, calls: Iterable[str]) -> str:
    return "after:" + hashlib.sha256(json.dumps([session, sorted(calls)]).encode()).hexdigest()


class Pauses:
    """Every method blocks. Flags name the cell that wrote them, so that no other removes them."""

    def __init__(self, journal: Journal, tools: Tools, flags: Json, ttl: float) -> None:
        self._journal = journal
        self._gated = {each.name for each in tools if each._pause is not False}
        self._flags = flags
        self._ttl = ttl

    def on_call(self, call: Call) -> None:
        """Writes the flags while the cell holds its session, so no pause is saved without them."""
        cell = current_cell.get(None)
        if cell is not None and call.name in self._gated and not cell.has_kept_flags:
            self._journal.write(f"flags:{cell.session}", self._flags | {"author": cell.id}, None)
            cell.has_kept_flags = True

    def author(self, session: str) -> str | None:
        flags = self._journal.read(f"flags:{session}")
        return None if flags is None else str(flags["author"])

    def copy_flags(self, session: str, new_id: str) -> str | None:
        """Gives the author of the copy, unless there is nothing to copy or the name is taken."""
        if flags := self._journal.read(f"flags:{session}"):
            author = os.urandom(8).hex()
            with contextlib.suppress(ConflictError):
                self._journal.swap(f"flags:{new_id}", flags | {"author": author}, None, None)
                return author
        return None

    def drop_flags(self, session: str, author: str | None) -> None:
        with contextlib.suppress(OSError, Refusal):
            if author is not None:
                self._journal.remove(f"flags:{session}", author=author)

    def sequel(self, session: str, calls: list[str]) -> Json | None:
        """Its `cell` went on from the pause on these calls, or is None if that was dropped."""
        return self._journal.read(_after(session, calls))

    def begin_sequel(self, session: str, calls: list[str], cell: str) -> None:
        """Of several cells that decide on one pause, the first counts."""
        record = {"session": session, "cell": cell}
        with contextlib.suppress(OSError, ConflictError):
            self._journal.swap(_after(session, calls), record, None, self._ttl)

    def end(self, session: str, calls: list[str], cell: str | None, author: str | None) -> None:
        record = {"session": session, "cell": cell}
        with contextlib.suppress(OSError):
            if calls:
                self._journal.write(_after(session, calls), record, self._ttl)
        self.drop_flags(session, author)
