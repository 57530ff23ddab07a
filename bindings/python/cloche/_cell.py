"""Drives a cell that needs more than the extension does alone: checks, waits and approvals."""

import inspect
from collections.abc import Awaitable, Callable, Mapping
from typing import TYPE_CHECKING, Any

from cloche._interface import Args, ArgumentError, Keywords
from cloche._native import WAITING, Sandbox
from cloche._records import Approve, Call, Decision, Deny, Raise, Return
from cloche._states import NoSuchCallError
from cloche._tools import Tool, Tools

if TYPE_CHECKING:
    from cloche._history import History
    from cloche._waiting import Waiter

# Gives what to call in place of a tool's function, for a call that is about to start.
Intercept = Callable[[Call, Tool], Callable[..., Any]]

_MOST_PATTERNS = 16
# A script that is busy with other tasks may soon make more calls for the same batch of approvals.
_MOST_BUSY_ROUNDS = 16


class Request:
    """A call whose arguments have been checked."""

    __slots__ = (
        "args",
        "awaitable",
        "call",
        "counter",
        "fault",
        "function",
        "has_handle",
        "keywords",
        "tool",
    )

    def __init__(self, counter: int, tool: Tool, args: Args, keywords: Keywords) -> None:
        self.counter = counter
        self.tool = tool
        self.function = tool.function
        self.args = args
        self.keywords = keywords
        self.awaitable: Awaitable[Any] | None = None  # what a sync tool has given
        self.call: Call | None = None  # once the host's code has been shown it
        self.has_handle = False
        self.fault: Exception | None = None  # why a call that was loaded cannot be made


class Cell:
    """One cell's calls, from the first wait to the end and across pauses."""

    def __init__(
        self, sandbox: Sandbox, tools: Tools, nonce: str, on_call: Callable[[Call], object] | None
    ) -> None:
        self.sandbox = sandbox
        self.pending: list[Call] = []  # empty unless it is paused
        self.final: tuple[Any] | None = None  # the value of a tool that ended the run
        self.history: History | None = None  # of a cell that was loaded or forked
        self.intercept: Intercept | None = None
        self._tools = tools
        self._nonce = nonce
        self._on_call = on_call
        self._held: dict[int, tuple[Call, Request]] = {}
        self._decided: list[tuple[Request, Decision]] = []
        self._busy_rounds = 0
        self._is_interrupted = False
        self._waiter: Waiter | None = None

    def interrupt(self) -> None:
        """Stops the cell, and ends the wait under way. Safe from any thread."""
        self._is_interrupted = True
        self.sandbox.interrupt()
        if waiter := self._waiter:
            waiter.wake()

    def take_up(self, history: "History") -> None:
        """Holds the open calls of a sandbox that has been loaded or forked.

        One that cannot be made any more is held too, so that the host can still answer it.
        """
        for counter, index, line, args, keywords, _, has_handle in self.sandbox.take_calls():
            tool = self._tools._tools[index]
            request = Request(counter, tool, args, keywords or {})
            request.has_handle = has_handle
            request.fault = self._bind(request)
            if counter in history.lost_handles:
                request.fault = RuntimeError(
                    f"{tool.name}() was not called: an argument held a handle to a host object, "
                    "which was dropped when the session was saved"
                )
            self._held[counter] = self._show(request, line), request
        history.forget(set(self._held))
        self.history = history
        self.pending = [call for call, _ in self._held.values()]

    def calls_with_handles(self) -> dict[int, str]:
        """The ids, by counter, of the pending calls that have a handle among their arguments."""
        return {key: call.id for key, (call, request) in self._held.items() if request.has_handle}

    def decide(self, decisions: Mapping[str, Decision]) -> None:
        """Ends the pause. A mistake in `decisions` raises before anything changes."""
        if not isinstance(decisions, Mapping):
            raise TypeError(f"decisions must be a dict by call id, not {type(decisions).__name__}")
        ids = {call.id for call in self.pending}
        for key, decision in decisions.items():
            if key not in ids:
                raise NoSuchCallError(f"no pending call has the id {key!r}")
            if not isinstance(decision, (Approve, Deny, Return, Raise)):
                raise TypeError(f"{decision!r} is not Approve(), Deny(), Return() or Raise()")
        for call, request in list(self._held.values()):
            if call.id in decisions:
                del self._held[request.counter]
                self._decided.append((request, decisions[call.id]))
        self.pending = []
        self._busy_rounds = 0
        self.sandbox.resume()

    def drive(self) -> None:
        """Runs a waiting cell until it ends or pauses. Sync tools run in this thread."""
        try:
            while self._serve(blocking=True):
                if self._has_running_calls() or self.sandbox.timeout() > 0:
                    self._own_waiter().wait_blocking()
                if self.final or self.sandbox.advance(True) != WAITING:
                    break
        finally:
            if waiter := self._take_waiter():
                waiter.close_blocking()
        self._conclude()

    async def adrive(self, start: Callable[[], None] | None = None) -> None:
        """The same without blocking the running loop. With `start`, it first starts the cell."""
        import asyncio

        from cloche._engine import Engine
        from cloche._waiting import Waiter

        waiter = self._waiter = Waiter(self, asyncio.get_running_loop())
        engine = Engine(self.sandbox, self.interrupt)
        try:
            progress = WAITING if start is None else await engine.run(lambda: self._begin(start))
            while progress == WAITING:
                if self._serve(blocking=False):
                    await waiter.wait()
                if self.final or self.pending:
                    break
                progress = await engine.run(lambda: self.sandbox.advance(False))
        finally:
            engine.close()
            self._waiter = None
            await waiter.close()
        self._conclude()

    def returned(self, request: Request, value: object) -> None:
        if not request.tool._ends_run:
            self.sandbox.reply(request.counter, value)
        elif not self.final and not self.sandbox.is_stopping():
            self.sandbox.reply(request.counter, None)
            self.final = (value,)

    def _begin(self, start: Callable[[], None]) -> int:
        start()
        if self._is_interrupted:  # starting forgets an interrupt that came before it
            self.sandbox.interrupt()
        return self.sandbox.advance(False)

    def _conclude(self) -> None:
        if self.final:
            self.sandbox.finish()

    def _take_waiter(self) -> "Waiter | None":
        waiter, self._waiter = self._waiter, None
        return waiter

    def _own_waiter(self) -> "Waiter":
        if self._waiter is None:
            from cloche._waiting import Waiter  # asyncio is slow to import

            self._waiter = Waiter(self, None)
        return self._waiter

    def _has_running_calls(self) -> bool:
        return self._waiter is not None and self._waiter.is_busy()

    def _is_ending(self) -> bool:
        return self.final is not None or self.sandbox.is_stopping()

    def _serve(self, blocking: bool) -> bool:
        """Takes up decisions and new calls. Gives False if the cell has paused or been ended."""
        decided, self._decided = self._decided, []
        for request, decision in decided:
            if not self._is_ending():
                self._carry_out(request, decision, blocking)
        for row in self.sandbox.take_calls():
            counter, index, line, args, keywords, awaitable, has_handle = row
            request = Request(counter, self._tools._tools[index], args, keywords or {})
            request.awaitable, request.has_handle = awaitable, has_handle
            if awaitable is not None or (
                not self._is_ending() and self._admit(request, index, line)
            ):
                self._start(request, blocking)
        for counter in self.sandbox.cancelled():
            if self._held.pop(counter, None) is None and self._waiter is not None:
                self._waiter.cancel(counter)
        if self._held and self._can_pause():
            self.sandbox.pause()
            self.pending = [call for call, _ in self._held.values()]
        return not (self.pending or self.final)

    def _can_pause(self) -> bool:
        if self._is_ending() or self._has_running_calls() or self.sandbox.has_news():
            return False
        self._busy_rounds += 1
        return self.sandbox.timeout() > 0 or self._busy_rounds > _MOST_BUSY_ROUNDS

    def _bind(self, request: Request) -> Exception | None:
        """Makes the arguments what the tool takes, or gives the script's error."""
        interface = request.tool._interface
        try:
            request.args, request.keywords = interface.bind(request.args, request.keywords)
        except Exception as error:  # noqa: BLE001 - building an argument runs the host's code
            return TypeError(*error.args) if isinstance(error, ArgumentError) else error
        return None

    def _show(self, request: Request, line: int) -> Call:
        named = request.tool._interface.by_name(request.args, request.keywords)
        request.call = Call(f"{self._nonce}-{request.counter}", request.tool.name, named, line)
        return request.call

    def _admit(self, request: Request, index: int, line: int) -> bool:
        """Checks a new call, and gives whether it may run now."""
        tool, written = request.tool, (request.args, request.keywords)
        if (error := self._bind(request)) is not None:
            self.sandbox.fail(request.counter, error)
            return False
        if tool._pause is False and not tool._ends_run and not tool._is_async:
            self._remember(index, written)
        if tool._pause is False and self._on_call is None:
            return True
        call = self._show(request, line)
        if self._on_call is not None:
            self._on_call(call)
        if not (tool._pause(call) if callable(tool._pause) else tool._pause):
            return True
        self._held[request.counter] = call, request
        self._busy_rounds = 0
        return False

    def _remember(self, index: int, written: tuple[Args, Keywords]) -> None:
        patterns = self._tools._definitions[0][index][3]
        if len(patterns) < _MOST_PATTERNS:
            pattern = self._tools._tools[index]._interface.pattern(*written)
            if pattern is not None and pattern not in patterns:
                patterns.append(pattern)

    def _carry_out(self, request: Request, decision: Decision, blocking: bool) -> None:
        if isinstance(decision, Approve) and request.fault is not None:
            self.sandbox.fail(request.counter, request.fault)
        elif isinstance(decision, Approve):
            self._start(request, blocking)
        elif isinstance(decision, Return):
            self.returned(request, decision.value)
        elif isinstance(decision, Raise):
            self.sandbox.fail(request.counter, decision.error)
        else:
            words = filter(None, [f"the call of {request.tool.name}() was denied", decision.why])
            self.sandbox.fail(request.counter, PermissionError(": ".join(map(str, words))))

    def _start(self, request: Request, blocking: bool) -> None:
        if self.intercept is not None and request.call is not None:
            request.function = self.intercept(request.call, request.tool)
        if blocking and not request.tool._is_async and request.awaitable is None:
            try:
                result = request.function(*request.args, **request.keywords)
            except Exception as error:  # noqa: BLE001 - it is the script's to handle
                self.sandbox.fail(request.counter, error)
                return
            if not inspect.isawaitable(result):
                self.returned(request, result)
                return
            request.awaitable = result
        self._own_waiter().start(request)
