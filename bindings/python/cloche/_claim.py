"""The sole use of one stored session, among threads, processes and machines.

A claim holds a lease, which a thread renews. Clocks decide only when a lease may be taken over.
What keeps the earlier holder out is compare-and-swap, on two records:

- A call starts only once it is written in the lease, which fails for one who has lost it.
- Whoever takes a lease over gives the session a new version before using it. The earlier holder
  has then either saved already, or never can.
"""

import contextlib
import dataclasses
import math
import os
import threading
import time
from collections.abc import Callable

from cloche._records import Call
from cloche._snapshots import SnapshotError
from cloche._stored import LEASE, SESSION, Codec, Lease, Saved, short_call
from cloche.stores import BusyError, ConflictError, SessionStore

# A renewal also brings the news of an interrupt from another process.
_LONGEST_RENEWAL_GAP = 1.0
_LONGEST_POLL_GAP = 0.1
# A cell that is only starting forgets an interrupt, so it is repeated.
_INTERRUPT_GAP = 0.02
_MOST_FINISHED_CALLS = 50


@dataclasses.dataclass
class Claims:
    """What the claims of one `Sessions` share."""

    store: SessionStore
    key: bytes | None
    ttl: float | None
    wait: float | None
    lease: float
    queues: "dict[str, list[Claim]]" = dataclasses.field(default_factory=dict)
    lock: threading.Lock = dataclasses.field(default_factory=threading.Lock)

    def interrupt(self, id: str) -> bool:
        """Asks whoever is using `id` to stop. Gives whether anyone is."""
        with self.lock:
            first = self.queues[id][0] if id in self.queues else None
        if not (first and first.is_held) and self._ask_holder_to_stop(id):
            return True
        if first:
            first.interrupt()
        return first is not None

    def lease_ttl(self, lease: Lease, saved: Saved | None) -> float | None:
        """A lease with calls outlasts its session, or a spent pause would come back.

        `saved` is None where the session has not been read.
        """
        if self.ttl is None or (saved.ttl is None if saved else lease.calls):
            return None
        return max(self.ttl, saved and saved.ttl or 0) + lease.seconds

    def _ask_holder_to_stop(self, id: str) -> bool:
        codec = Codec(id, self.key)
        while found := self.store.load(LEASE + id):
            lease = codec.read_lease(found[0])
            if lease.until < time.time():
                break
            lease.interrupt = True
            with contextlib.suppress(ConflictError):
                data = codec.write_lease(lease)
                self.store.save(LEASE + id, data, found[1], self.lease_ttl(lease, None))
                return True
        return False


class Claim:
    """A place in the queue for an id, and then its lease. It must be released, acquired or not.

    After `acquire`, `saved` and `version` are the stored session's: empty and None if there is
    none. `lease.calls` are those of an earlier holder that died before it saved.
    """

    def __init__(self, claims: Claims, id: str) -> None:
        self.id = id
        self.saved = Saved()
        self.version: str | None = None
        self.lease = Lease(os.urandom(16).hex(), os.urandom(16).hex(), seconds=claims.lease)
        self.is_held = False
        self._claims = claims
        self._store = claims.store
        self._codec = Codec(id, claims.key)
        self._lease_version: str | None = None
        self._is_read = False
        self._has_rival = False  # an earlier holder might yet save
        self._is_lost = False
        self._is_over = False
        self._running: set[str] = set()
        self._unwritten: set[str] = set()
        self._stop_cell: Callable[[], None] | None = None
        self._writing = threading.RLock()  # held while the store is used, and taken first
        self._changing = threading.Lock()  # never held for long, so an event loop may take it
        self._news = threading.Event()
        with claims.lock:
            claims.queues.setdefault(id, []).append(self)

    def acquire(self) -> None:
        """Waits for the lease and loads the session. Raises BusyError."""
        self._take_lease(is_deleting=False)
        while True:
            data, self.version = self._store.load(SESSION + self.id) or (None, None)
            self.saved = (
                Saved(ttl=self._claims.ttl) if data is None else self._codec.read_session(data)
            )
            self._is_read = True
            self._confirm()
            if not self._has_rival:
                return
            with contextlib.suppress(ConflictError):
                self._shut_out_rival(data)
                return

    def delete(self) -> bool:
        """Waits for the lease and removes the session, even one that cannot be read."""
        self._take_lease(is_deleting=True)
        while found := self._store.load(SESSION + self.id):
            self._confirm()
            with contextlib.suppress(ConflictError):
                self._store.delete(SESSION + self.id, found[1])
                break
        self._has_rival = False
        self._forget_calls()
        return found is not None

    def save(self, snapshot: bytes, before_fork: bytes | None = None) -> None:
        """Saves the session, which accounts for the calls so far. Raises ConflictError."""
        self._write_session(Saved(snapshot, before_fork, self.lease.cell, self._claims.ttl))
        self._forget_calls()

    def save_copy(self, saved: Saved, calls: list[Call], unlisted: int) -> None:
        """Saves a fork, which has yet to report the calls that its original has."""
        with self._writing:
            self.lease.calls, self.lease.unlisted = calls, unlisted
            if calls:
                self._renew()
        self._write_session(Saved(saved.snapshot, saved.before_fork, "", self._claims.ttl))

    def put_back(self, calls: list[Call], unlisted: int) -> None:
        """Leaves calls that `save` has accounted for to the next holder after all."""
        with self._writing, self._changing:
            self.lease.cell = os.urandom(16).hex()
            self.lease.calls, self.lease.unlisted = calls, unlisted

    def _write_session(self, saved: Saved) -> None:
        name, data = SESSION + self.id, self._codec.write_session(saved)
        self._confirm()
        try:
            self.version = self._store.save(name, data, self.version, saved.ttl)
        except ConflictError:
            self._confirm()
            # With the lease still held, the session can only have expired while the cell ran.
            self.version = self._store.save(name, data, None, saved.ttl)
        self.saved = saved

    def note(self, call: Call) -> None:
        """Announces a call, which may start once `write_note` has returned."""
        noted = short_call(call)
        with self._changing:
            self.lease.calls.append(noted)
            self._running.add(call.id)
            self._unwritten.add(call.id)

    def write_note(self, call: Call) -> None:
        """One write serves all the calls that were noted before it."""
        with self._writing:
            if self._is_over:
                raise ConflictError(f"the cell in the session {self.id!r} has ended")
            if call.id in self._unwritten:
                self._renew()

    def note_end(self, call: Call) -> None:
        with self._changing:
            self._running.discard(call.id)
            if call.id in self._unwritten:  # so it never started
                self._unwritten.remove(call.id)
                self.lease.calls = [each for each in self.lease.calls if each.id != call.id]

    def on_interrupt(self, stop_cell: Callable[[], None] | None) -> None:
        """Once this returns, the earlier `stop_cell` is never called again."""
        with self._changing:
            self._stop_cell = stop_cell
        self._pass_on_interrupt()

    def interrupt(self) -> None:
        self.lease.interrupt = True
        self._pass_on_interrupt()
        self._news.set()

    def give_up(self) -> None:
        """Ends the wait of `acquire` or `delete`, from any thread."""
        self._is_over = True
        self._news.set()

    def release(self) -> None:
        """Frees the id. Calls that were not saved stay in the lease, for its next holder."""
        self.give_up()
        try:
            # If the store fails, the lease runs out by itself, and what was saved still counts.
            with self._writing, contextlib.suppress(Exception):
                if self.is_held and not self._is_lost:
                    self._free_lease()
        finally:
            with self._claims.lock:
                queue = self._claims.queues[self.id]
                queue.remove(self)
                if queue:
                    queue[0]._news.set()
                else:
                    del self._claims.queues[self.id]

    def _take_lease(self, is_deleting: bool) -> None:
        wait = self._claims.wait
        deadline = math.inf if wait is None else time.monotonic() + wait
        first_seen: dict[str, float] = {}
        gap = 0.002
        while True:
            self._news.clear()
            is_first = self._claims.queues[self.id][0] is self
            if is_first and not self._is_over and self._try_lease(first_seen, is_deleting):
                break
            left = deadline - time.monotonic()
            if self._is_over or left <= 0:
                raise BusyError(f"the session {self.id!r} is in use, after a wait of {wait} s")
            gap = min(2 * gap, _LONGEST_POLL_GAP) if is_first else gap
            self._news.wait(min(left, gap if is_first else threading.TIMEOUT_MAX))
        self.is_held = True
        threading.Thread(target=self._keep_lease, name="cloche lease", daemon=True).start()

    def _try_lease(self, first_seen: dict[str, float], is_deleting: bool) -> bool:
        data, version = self._store.load(LEASE + self.id) or (None, None)
        lease = dataclasses.replace(self.lease, until=time.time() + self.lease.seconds)
        if data is not None and version is not None:
            try:
                earlier = self._codec.read_lease(data)
            except SnapshotError:
                if not is_deleting:
                    raise
                earlier = Lease("", "")
            # The holder's clock may be ahead, so a lease that is seen to go unrenewed is over too.
            unrenewed = time.monotonic() - first_seen.setdefault(version, time.monotonic())
            if earlier.until > time.time() and unrenewed < earlier.seconds:
                return False
            if earlier.calls:
                lease.cell, lease.calls, lease.unlisted = (
                    earlier.cell,
                    earlier.calls,
                    earlier.unlisted,
                )
        try:
            self._lease_version = self._write_lease(lease, version)
        except ConflictError:
            return False
        self.lease.cell, self.lease.calls = lease.cell, lease.calls
        self.lease.unlisted = lease.unlisted
        self._has_rival = version is not None
        return True

    def _shut_out_rival(self, data: bytes | None) -> None:
        saved = self.saved
        data = data or self._codec.write_session(saved)
        self.version = self._store.save(SESSION + self.id, data, self.version, saved.ttl)
        self._has_rival = False
        if saved.cell == self.lease.cell:  # it died after saving
            with self._writing:
                self._forget_calls()
                self.lease.cell = os.urandom(16).hex()
                self._renew()

    def _forget_calls(self) -> None:
        with self._changing:
            self.lease.calls, self.lease.unlisted = [], 0

    def _confirm(self) -> None:
        """Raises ConflictError unless the lease is still this claim's."""
        with self._writing:
            data, version = self._store.load(LEASE + self.id) or (None, None)
            if version == self._lease_version:
                return
            stored = None if data is None else self._codec.read_lease(data)
            if stored is None or stored.holder != self.lease.holder:
                self._is_lost = True
                self.interrupt()
                raise ConflictError(
                    f"the session {self.id!r} was taken over, as this process did not renew its"
                    f" lease for {self.lease.seconds} s: nothing was saved"
                )
            self._lease_version = version
            if stored.interrupt:
                self.interrupt()

    def _renew(self, is_last: bool = False) -> None:
        with self._writing:
            with self._changing:
                self._drop_early_calls()
                lease = dataclasses.replace(self.lease, calls=[*self.lease.calls])
                written = {*self._unwritten}
            while True:
                lease.until = 0 if is_last else time.time() + lease.seconds
                try:
                    self._lease_version = self._write_lease(lease, self._lease_version)
                    break
                except ConflictError:
                    self._confirm()
            with self._changing:
                self._unwritten -= written

    def _write_lease(self, lease: Lease, version: str | None) -> str:
        ttl = self._claims.lease_ttl(lease, self.saved if self._is_read else None)
        return self._store.save(LEASE + self.id, self._codec.write_lease(lease), version, ttl)

    def _drop_early_calls(self) -> None:
        """Bounds what each call writes. An earlier holder's calls were bounded by that holder."""
        if self._stop_cell is not None:
            finished = [call.id for call in self.lease.calls if call.id not in self._running]
            dropped = set(finished[:-_MOST_FINISHED_CALLS])
            self.lease.calls = [call for call in self.lease.calls if call.id not in dropped]
            self.lease.unlisted += len(dropped)

    def _free_lease(self) -> None:
        if self.lease.calls or self._has_rival:
            self._renew(is_last=True)
            return
        while self._lease_version is not None:
            try:
                self._store.delete(LEASE + self.id, self._lease_version)
                return
            except ConflictError:
                self._confirm()

    def _pass_on_interrupt(self) -> None:
        with self._changing:
            if self.lease.interrupt and self._stop_cell is not None:
                self._stop_cell()

    def _keep_lease(self) -> None:
        gap = min(self.lease.seconds / 4, _LONGEST_RENEWAL_GAP)
        due = time.monotonic() + gap
        while not self._is_over:
            self._news.wait(_INTERRUPT_GAP if self.lease.interrupt else due - time.monotonic())
            self._news.clear()
            self._pass_on_interrupt()
            if time.monotonic() >= due:
                # A store that fails now may work next time. If not, the cell's own writes tell.
                with self._writing, contextlib.suppress(Exception):
                    if not self._is_over and not self._is_lost:
                        self._renew()
                due = time.monotonic() + gap
