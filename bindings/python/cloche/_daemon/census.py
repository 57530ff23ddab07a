"""Keeps the number of sessions within its bound, without listing the store for each."""

import asyncio
import math
import time
from collections.abc import Callable, Iterable

from cloche import Sessions
from cloche._daemon.refusals import Refusal

_LISTING_SECONDS = 10.0


class Census:
    """`busy` gives the sessions that have a cell under way, which may be yet to be saved."""

    def __init__(
        self, sessions: Sessions, most: int | None, busy: Callable[[], Iterable[str]]
    ) -> None:
        self._sessions = sessions
        self._most = most
        self._busy = busy
        self._known: set[str] = set()
        self._listed_at = -math.inf
        self._counting = asyncio.Lock()

    async def count_in(self, session: str) -> None:
        """Refuses a session that would be one too many."""
        most = self._most
        if most is None or session in self._known:
            return
        async with self._counting:
            is_old = time.monotonic() > self._listed_at + _LISTING_SECONDS
            if session not in self._known and (is_old or len(self._known) >= most):
                unsaved = self._known.intersection(self._busy())
                self._known = unsaved | set(await self._sessions.alist())
                self._listed_at = time.monotonic()
            if session not in self._known and len(self._known) >= most:
                message = f"the daemon keeps at most {most} sessions: remove one first"
                raise Refusal("too_many_sessions", message)
            self._known.add(session)

    def count_out(self, session: str) -> None:
        self._known.discard(session)
