"""Stored sessions while they are in memory."""

import threading
from collections.abc import Callable
from typing import Any, TypeVar

from cloche._limits import Limits
from cloche._options import OnPrint
from cloche._session import Session
from cloche._snapshots import SnapshotError
from cloche._tools import Tools

_T = TypeVar("_T")


def _ignore(*_: object) -> None:
    pass


class LiveSessions:
    """Loads sessions, and keeps the idle ones that were used last. Any thread may use it."""

    def __init__(self, tools: Tools, options: dict[str, Any], max_idle: int) -> None:
        self._tools = tools
        # With an `on_call`, no call goes straight from the engine to its tool.
        self._options: dict[str, Any] = options | {"on_call": options.get("on_call") or _ignore}
        self._on_print: OnPrint | None = self._options.pop("on_print", None)
        self._max_idle = max_idle
        self._idle: dict[str, tuple[Session, str | None]] = {}
        self._lock = threading.Lock()
        self._load(b"").close()  # a mistake in the options raises here

    def take(
        self, id: str, version: str | None, snapshot: bytes, on_print: OnPrint | None = None
    ) -> Session:
        """The session, for the caller alone: the one in memory if it has the stored version."""
        with self._lock:
            session, kept_version = self._idle.pop(id, (None, None))
        if session is None or kept_version != version or self._has_lost_its_worker(session):
            if session is not None:
                session.close()
            session = self._load(snapshot)
        session._sandbox.on_print = on_print or self._on_print
        return session

    def keep(self, id: str, version: str | None, session: Session) -> None:
        """Takes back a session that is the same as the store's `version` of it."""
        # The store has no handles, and whether one works must not depend on who runs the next cell.
        if session._sandbox.has_handles():
            session.close()
            return
        session._sandbox.on_print = None
        with self._lock:
            replaced = [self._idle.pop(id)] if id in self._idle else []
            self._idle[id] = session, version
            if len(self._idle) > self._max_idle:
                replaced.append(self._idle.pop(next(iter(self._idle))))
        for each, _ in replaced:
            each.close()

    def drop(self, id: str | None = None) -> None:
        """Frees one idle session, or all."""
        with self._lock:
            dropped = [self._idle.pop(each) for each in [*self._idle] if id in (None, each)]
        for session, _ in dropped:
            session.close()

    def look(self, snapshot: bytes, action: Callable[[Session], _T]) -> _T:
        """What `action` gives for a session that is loaded for it alone."""
        with self._load(snapshot) as session:
            return action(session)

    def can_load(self, snapshot: bytes, peak_memory: float) -> bool:
        """Whether it fits the memory limit. Loading takes more room than the data then keeps."""
        memory = (self._options.get("limits") or Limits()).memory
        if memory is None or peak_memory < memory / 2:
            return True
        try:
            self._load(snapshot, limits=Limits(time=None, wall=None, memory=memory)).close()
        except SnapshotError:
            return False
        return True

    def _has_lost_its_worker(self, session: Session) -> bool:
        if self._options.get("isolation") is None:
            return False
        session._sandbox.has("_")  # only a question finds that out
        return not session._sandbox.worker_pid()

    def _load(self, snapshot: bytes, **changes: Any) -> Session:
        options = self._options | changes
        if not snapshot:
            return Session(self._tools, **options)
        return Session.load(snapshot, tools=self._tools, **options)
