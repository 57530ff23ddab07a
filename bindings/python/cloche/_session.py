"""A sandbox that lasts from cell to cell."""

import os
from _thread import allocate_lock
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Any, TypeVar

from cloche._limits import Limits, merged_fields
from cloche._native import WAITING, Sandbox
from cloche._options import (
    Code,
    Isolation,
    OnCall,
    OnPrint,
    Preflight,
    check_preflight,
    isolated,
    module_names,
    nanoseconds,
    seed_bits,
    source_of,
    variable_name,
    variables_of,
)
from cloche._program import Program
from cloche._result import Outcome, Result
from cloche._states import NotPausedError, PausedError
from cloche._tools import Tools, ToolsLike, to_tools
from cloche._values import check_callback

if TYPE_CHECKING:
    from cloche._cell import Cell, Intercept
    from cloche._check import Problem, ProblemRow
    from cloche._history import History
    from cloche._records import Call, Decision

_T = TypeVar("_T")
_Self = TypeVar("_Self", bound="Session")
_BUSY = "this session is running a cell already: a session does one thing at a time"
_PAUSED = "this session is paused: call resume() or abandon() first"
_CLOSED = "this session is closed"
_LARGEST_PEEK = 1 << 30
_COMPLETION_LIMITS = Limits(time=1, wall=1, output=0, tool_calls=0, steps=None)


class Session:
    """A sandbox whose variables last from cell to cell, also after an error or a stop.

    `modules` narrows what scripts may import. `on_print(stream, text)` sees output as it comes,
    and `on_call(call)` sees each tool call before it runs or pauses. `now` pins the clock, to a
    datetime (UTC if naive) or to seconds since 1970, and `seed` pins randomness.

    `preflight` refuses a cell before it runs: for a missing import ("imports"), for any problem
    that `check` finds ("names"), or also for what ty finds ("types"). None refuses nothing, and
    "auto" is "imports" where there are tools.

    With `isolation="process"` scripts run in a confined worker process, and tools still run here.
    """

    __slots__ = (
        "__weakref__",
        "_cell",
        "_intercept",
        "_is_closed",
        "_limits",
        "_lock",
        "_modules",
        "_nonce",
        "_on_call",
        "_preflight",
        "_sandbox",
        "_tools",
    )

    def __init__(
        self,
        tools: ToolsLike = (),
        *,
        limits: Limits | None = None,
        modules: Iterable[str] | None = None,
        preflight: Preflight = "auto",
        isolation: Isolation = None,
        on_print: OnPrint | None = None,
        on_call: OnCall | None = None,
        now: datetime | float | None = None,
        seed: int | None = None,
    ) -> None:
        self._tools = tools if isinstance(tools, Tools) else to_tools(tools)
        if preflight != "auto":
            check_preflight(preflight)
        if on_print is not None:
            check_callback("on_print", on_print)
        if on_call is not None:
            check_callback("on_call", on_call)
        self._preflight = preflight
        self._limits = limits
        self._lock = allocate_lock()
        self._nonce = ""
        self._on_call = on_call
        self._cell: Cell | None = None  # from a cell's first wait to its end
        self._intercept: Intercept | None = None  # used only where there is an `on_call`
        self._is_closed = False
        self._modules = modules = None if modules is None else module_names(modules)
        self._sandbox = (Sandbox if isolation is None else isolated(isolation))(
            self._tools,
            None if limits is None else merged_fields(limits),
            modules,
            None if now is None else nanoseconds(now),
            None if seed is None else seed_bits(seed),
            on_print,
            on_call is not None,
        )

    @property
    def tools(self) -> Tools:
        """The session's tools. What is added to them is there from the next cell on."""
        return self._tools

    @property
    def pending(self) -> "list[Call]":
        """The calls that wait for `resume`. Empty unless the session is paused."""
        cell = self._cell
        return list(cell.pending) if cell else []

    def run(
        self, code: Code, inputs: Mapping[str, Any] | None = None, *, limits: Limits | None = None
    ) -> Result:
        """Runs one cell, after setting `inputs` as variables. Sync tools run in this thread."""
        return self._run(code, inputs, limits, self._preflight)

    async def arun(
        self, code: Code, inputs: Mapping[str, Any] | None = None, *, limits: Limits | None = None
    ) -> Result:
        """Like `run`, but leaves the event loop free. Sync tools run in its default executor."""
        self._acquire_idle()
        try:
            from_ty: Sequence[ProblemRow] = ()
            if self._preflight == "types":
                import asyncio

                from_ty = await asyncio.to_thread(self._type_check(code, inputs))
            await self._open_cell().adrive(
                lambda: self._start(code, inputs, limits, self._preflight, from_ty)
            )
            return self._result()
        except BaseException:
            self._drop_cell()
            raise
        finally:
            self._lock.release()

    def check(self, code: Code) -> "list[Problem]":
        """Every problem that can be seen without running `code`, by line."""
        from cloche._check import check

        self._acquire_idle()
        try:
            from_ty = self._type_check(code, None)() if self._preflight == "types" else ()
            return check(self._sandbox, self._tools, source_of(code), from_ty)
        finally:
            self._lock.release()

    def resume(self, decisions: "Mapping[str, Decision]") -> Result:
        """Goes on with a paused cell. A pending call that has no decision stays pending.

        `decisions` has, by call id, `Approve()`, `Deny(why)`, `Return(value)` or `Raise(error)`.
        """
        cell = self._acquire_paused(decisions)
        try:
            cell.drive()
            return self._result()
        except BaseException:
            self._drop_cell()
            raise
        finally:
            self._lock.release()

    async def aresume(self, decisions: "Mapping[str, Decision]") -> Result:
        """Like `resume`, but leaves the event loop free."""
        cell = self._acquire_paused(decisions)
        try:
            await cell.adrive()
            return self._result()
        except BaseException:
            self._drop_cell()
            raise
        finally:
            self._lock.release()

    def abandon(self) -> None:
        """Drops the paused cell, if there is one. Its variables stay, and no handler runs."""
        self._when_idle(self._drop_cell)

    def interrupt(self) -> None:
        """Stops the current cell, from any thread. A paused one stops when it is resumed."""
        (self._cell or self._sandbox).interrupt()

    def variables(self) -> dict[str, str]:
        """The script's variables, each with a summary such as "list of 40"."""
        return self._when_idle(self._sandbox.variables)

    def get(self, name: str) -> Any:
        """A copy of a variable's value. Raises KeyError if there is none.

        In a paused session no script code can run, so all but plain data is an `Opaque`. There,
        a copy that takes longer than the `time` limit raises TimeoutError.
        """
        name = variable_name(name)
        if not self._when_idle(lambda: self._sandbox.has(name)):
            raise KeyError(name)
        if self._cell is not None:
            return self._when_idle(lambda: self._sandbox.peek(name, _LARGEST_PEEK))
        return self._run(name).unwrap()

    def set(self, name: str, value: object) -> None:
        """Sets a variable to a copy of `value`. Raises ScriptError if that passes a limit."""
        self._run("", {name: value}).unwrap()

    def complete(self, text: str) -> list[str]:
        """What the dotted name at the end of `text` may become: "x = math.sq" gives "math.sqrt".

        It may run a script's properties, but no tool, and prints nothing.
        """
        if not isinstance(text, str):
            raise TypeError(f"text must be str, not {type(text).__name__}")
        self._acquire_idle()
        try:
            self._sandbox.start_completion(text, merged_fields(self._limits, _COMPLETION_LIMITS))
            has_ended = self._sandbox.advance(True) != WAITING
            return list(self._sandbox.outcome()[0] or ()) if has_ended else []
        finally:
            self._drop_cell()
            self._lock.release()

    def dump(self, key: bytes | str | None = None) -> bytes:
        """The whole session as bytes, idle or paused. `key` authenticates them, and hides nothing.

        Handles to host objects are left out, with a `DroppedHandleWarning`.
        """
        blob, variables, calls = self._dump(key)
        if variables or calls:
            import warnings

            from cloche._snapshots import DroppedHandleWarning

            warnings.warn(DroppedHandleWarning(variables, calls), stacklevel=2)
        return blob

    @classmethod
    def load(  # noqa: PYI019 - typing.Self needs Python 3.11
        cls: type[_Self],
        blob: bytes | bytearray | memoryview,
        *,
        tools: ToolsLike = (),
        key: bytes | str | None = None,
        **options: Any,
    ) -> _Self:
        """The session that `dump` saved, with the same call ids. Raises SnapshotError.

        Tools are matched by name. `options` are those of `Session`. Of them, only a pinned clock
        and seed come from the blob.
        """
        from cloche._history import read_annex
        from cloche._snapshots import SnapshotError, key_bytes

        if not isinstance(blob, (bytes, bytearray, memoryview)):
            raise TypeError(f"blob must be bytes, not {type(blob).__name__}")
        session = cls(tools, **options)
        try:
            annex = session._sandbox.load(bytes(blob), key_bytes(key))
            try:
                session._nonce, history = read_annex(annex)
            except ValueError as error:
                raise SnapshotError(f"the snapshot's annex is damaged: {error}") from None
            if session._sandbox.has_cell():
                session._open_cell().take_up(history)
        except BaseException:
            session.close()
            raise
        return session

    def fork(self) -> "Session":
        """An independent copy, idle or paused, with the same options. Its calls have new ids."""

        def copy() -> Session:
            twin = Session(self._tools, **self._options())
            twin._sandbox.copy(self._sandbox)
            if history := self._history(()):
                twin._open_cell().take_up(history)
            return twin

        return self._when_idle(copy)

    def close(self) -> None:
        """Frees the sandbox, and any worker, at once. Dropping the session does the same."""
        if self._is_closed:
            return
        self._acquire()  # for good
        self._is_closed, self._cell = True, None
        self._sandbox.close()
        self._sandbox = Sandbox(Tools(), None, None, None, None, None, False)

    def __enter__(self: _Self) -> _Self:  # noqa: PYI019 - typing.Self needs Python 3.11
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __copy__(self) -> "Session":
        return self.fork()

    def __deepcopy__(self, memo: object) -> "Session":
        return self.fork()

    def __reduce__(self) -> tuple[Any, ...]:
        from cloche._snapshots import pack_tools, unpickle_session

        subclass = None if type(self) is Session else type(self)
        return unpickle_session, (subclass, self.dump(), pack_tools(self._tools), self._options())

    def __repr__(self) -> str:
        state = "running" if self._lock.locked() else "paused" if self._cell else "idle"
        state = "closed" if self._is_closed else state
        return f"<Session {state}, {len(self._tools)} tool{'s' * (len(self._tools) != 1)}>"

    def _dump(self, key: bytes | str | None = None) -> tuple[bytes, list[str], list[str]]:
        """Also gives the variables and the pending calls whose handles were left out."""
        from cloche._history import write_annex
        from cloche._snapshots import key_bytes

        secret = key_bytes(key)

        def save() -> tuple[bytes, list[str], list[str]]:
            calls = self._cell.calls_with_handles() if self._cell else {}
            annex = write_annex(self._draw_nonce(), self._history(calls))
            return *self._sandbox.dump(secret, annex), list(calls.values())

        return self._when_idle(save)

    def _options(self) -> dict[str, Any]:
        """A pinned clock and seed are not among them: they are part of the sandbox's state."""
        return {
            "limits": self._limits,
            "modules": self._modules,
            "preflight": self._preflight,
            "isolation": None if type(self._sandbox) is Sandbox else "process",
            "on_print": self._sandbox.on_print,
            "on_call": self._on_call,
        }

    def _history(self, losing_handles: Iterable[int]) -> "History | None":
        """What the paused cell has done so far, if there is one."""
        if self._cell is None:
            return None
        from cloche._history import History

        earlier = self._cell.history or History()
        return History.of(
            Result(self._whole(self._sandbox.outcome()), self._tools, self._nonce),
            earlier.lost_handles.union(losing_handles),
        )

    def _whole(self, outcome: Outcome) -> Outcome:
        history = self._cell and self._cell.history
        return history.before(outcome) if history else outcome

    def _acquire(self) -> None:
        if not self._lock.acquire(False):
            raise RuntimeError(_CLOSED if self._is_closed else _BUSY)

    def _acquire_idle(self) -> None:
        if not self._lock.acquire(False):  # in line, since a call shows in a run of microseconds
            raise RuntimeError(_CLOSED if self._is_closed else _BUSY)
        if self._cell is not None:
            self._lock.release()
            raise PausedError(_PAUSED)

    def _acquire_paused(self, decisions: "Mapping[str, Decision]") -> "Cell":
        self._acquire()
        try:
            if self._cell is None:
                raise NotPausedError("this session is not paused: there is nothing to resume")
            self._cell.decide(decisions)
            self._cell.intercept = self._intercept
        except BaseException:
            self._lock.release()
            raise
        return self._cell

    def _when_idle(self, action: Callable[[], _T]) -> _T:
        self._acquire()
        try:
            return action()
        finally:
            self._lock.release()

    def _run(
        self,
        code: Code,
        inputs: Mapping[str, Any] | None = None,
        limits: Limits | None = None,
        preflight: Preflight = None,
    ) -> Result:
        """The package's own cells need no preflight."""
        self._acquire_idle()
        try:
            from_ty = self._type_check(code, inputs)() if preflight == "types" else ()
            self._start(code, inputs, limits, preflight, from_ty)
            if self._sandbox.advance(True) == WAITING:
                self._open_cell().drive()
            return self._result()
        except BaseException:
            self._drop_cell()
            raise
        finally:
            self._lock.release()

    def _start(
        self,
        code: Code,
        inputs: Mapping[str, Any] | None,
        limits: Limits | None,
        preflight: Preflight,
        from_ty: "Sequence[ProblemRow]",
    ) -> None:
        if inputs is not None:
            inputs = variables_of(inputs)
        fields = None if limits is None else merged_fields(self._limits, limits)
        if isinstance(code, str):
            self._sandbox.start(code, inputs, fields)
        elif isinstance(code, Program):
            self._sandbox.start(code._compiled, inputs, fields)
        else:
            self._sandbox.start(source_of(code), inputs, fields)
        if self._tools._tools if preflight == "auto" else preflight == "imports":
            self._sandbox.refuse_missing_imports()
        elif preflight in ("names", "types"):
            from cloche._check import refuse_problems

            refuse_problems(self._sandbox, self._tools, from_ty)

    def _type_check(
        self, code: Code, inputs: Mapping[str, Any] | None
    ) -> "Callable[[], list[ProblemRow]]":
        """Running what this gives does not touch the sandbox, so any thread may."""
        from cloche._typecheck import type_problems

        source, names = source_of(code), [*self._sandbox.variables(), *(inputs or ())]
        return lambda: type_problems(source, self._tools, names)

    def _draw_nonce(self) -> str:
        self._nonce = self._nonce or os.urandom(8).hex()
        return self._nonce

    def _open_cell(self) -> "Cell":
        from cloche._cell import Cell

        self._cell = Cell(self._sandbox, self._tools, self._draw_nonce(), self._on_call)
        self._cell.intercept = self._intercept
        return self._cell

    def _drop_cell(self) -> None:
        self._cell = None
        self._sandbox.abandon()

    def _result(self) -> Result:
        cell = self._cell
        if cell is not None and cell.pending:
            outcome = self._whole(self._sandbox.outcome())
            return Result(outcome, self._tools, self._nonce, tuple(cell.pending))
        outcome = self._sandbox.take_outcome()
        if cell is not None:
            outcome = self._whole(cell.final + outcome[1:] if cell.final else outcome)
            self._cell = None
        result = Result(outcome, self._tools, self._draw_nonce() if outcome[4] else "")
        if outcome[3] and outcome[3][0] == "crash":
            self._nonce = ""  # the next worker counts its calls from 1 again
        return result
