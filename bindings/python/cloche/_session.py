"""Sessions, and one-off runs."""

import keyword
import operator
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from datetime import datetime, timezone
from typing import TYPE_CHECKING, Any, Literal, TypeVar

from cloche._limits import Limits, merged_fields
from cloche._native import WAITING, Sandbox
from cloche._program import Program
from cloche._result import Result
from cloche._tools import Tools, ToolsLike, to_tools

if TYPE_CHECKING:
    from cloche._waiting import Waiter

Code = str | bytes | Program
OnPrint = Callable[[Literal["stdout", "stderr"], str], object]

_T = TypeVar("_T")
_BUSY = "this session is running a cell already: a session does one thing at a time"


def _check_name(name: object) -> None:
    if not isinstance(name, str) or not name.isidentifier() or keyword.iskeyword(name):
        raise ValueError(f"{name!r} cannot be the name of a variable")


def _module_names(modules: Iterable[str]) -> list[str]:
    if isinstance(modules, str):
        raise TypeError("modules must be a list of names, not one str")
    return list(modules)


def _nanoseconds(now: datetime | float) -> int:
    if isinstance(now, datetime):
        aware = now if now.tzinfo else now.replace(tzinfo=timezone.utc)
        now = aware.timestamp()
    if not abs(now) < 9e9:
        raise ValueError("now must lie between the years 1685 and 2255")
    return round(now * 1e6) * 1000


class Session:
    """A sandbox whose variables last from cell to cell, also after an error or a stop.

    `modules` narrows what scripts may import. `on_print(stream, text)` sees output as it comes.
    `now` pins the clock, to a datetime (UTC if naive) or to seconds since 1970, and `seed` pins
    randomness.
    """

    __slots__ = ("__weakref__", "_limits", "_lock", "_nonce", "_sandbox", "_tools", "_waiter")

    def __init__(
        self,
        tools: ToolsLike = (),
        *,
        limits: Limits | None = None,
        modules: Iterable[str] | None = None,
        on_print: OnPrint | None = None,
        now: datetime | float | None = None,
        seed: int | None = None,
    ) -> None:
        self._tools = tools if isinstance(tools, Tools) else to_tools(tools)
        self._limits = limits
        self._lock = threading.Lock()
        self._nonce = ""
        self._waiter: Waiter | None = None
        self._sandbox = Sandbox(
            self._tools,
            None if limits is None else merged_fields(limits),
            None if modules is None else _module_names(modules),
            None if now is None else _nanoseconds(now),
            None if seed is None else operator.index(seed) % 2**64,
            on_print,
        )

    def run(
        self, code: Code, inputs: Mapping[str, Any] | None = None, *, limits: Limits | None = None
    ) -> Result:
        """Runs one cell, after setting `inputs` as variables. Sync tools run in this thread."""
        if not self._lock.acquire(False):
            raise RuntimeError(_BUSY)
        try:
            self._start(code, inputs, limits)
            if self._sandbox.advance(True) == WAITING:
                from cloche._waiting import on_own_loop  # asyncio is slow to import

                self._waiter = on_own_loop(self._sandbox)
                self._waiter.drive_blocking()
            return self._result()
        except BaseException:
            self._sandbox.abandon()
            raise
        finally:
            self._waiter = None
            self._lock.release()

    async def arun(
        self, code: Code, inputs: Mapping[str, Any] | None = None, *, limits: Limits | None = None
    ) -> Result:
        """Like `run`, but leaves the event loop free. Sync tools run in its default executor."""
        from cloche._waiting import on_running_loop

        if not self._lock.acquire(False):
            raise RuntimeError(_BUSY)
        try:
            self._start(code, inputs, limits)
            self._waiter = on_running_loop(self._sandbox)
            await self._waiter.drive()
            return self._result()
        except BaseException:
            self._sandbox.abandon()
            raise
        finally:
            self._waiter = None
            self._lock.release()

    def interrupt(self) -> None:
        """Stops the current cell, from any thread."""
        self._sandbox.interrupt()
        if waiter := self._waiter:
            waiter.wake()

    def variables(self) -> dict[str, str]:
        """The script's variables, each with a summary such as "list of 40"."""
        return self._when_idle(self._sandbox.variables)

    def get(self, name: str) -> Any:
        """A copy of a variable's value. Raises KeyError if there is none."""
        _check_name(name)
        if not self._when_idle(lambda: self._sandbox.has(name)):
            raise KeyError(name)
        return self.run(name).unwrap()

    def set(self, name: str, value: object) -> None:
        """Sets a variable to a copy of `value`. Raises ScriptError if that passes a limit."""
        self.run("", {name: value}).unwrap()

    def _when_idle(self, action: Callable[[], _T]) -> _T:
        if not self._lock.acquire(False):
            raise RuntimeError(_BUSY)
        try:
            return action()
        finally:
            self._lock.release()

    def _start(self, code: Code, inputs: Mapping[str, Any] | None, limits: Limits | None) -> None:
        if inputs is not None:
            inputs = dict(inputs)
            for name in inputs:
                _check_name(name)
        fields = None if limits is None else merged_fields(self._limits, limits)
        if isinstance(code, (str, bytes)):
            self._sandbox.start(code, inputs, fields)
        elif isinstance(code, Program):
            self._sandbox.start(code._compiled, inputs, fields)
        else:
            raise TypeError(f"code must be str or a Program, not {type(code).__name__}")

    def _result(self) -> Result:
        outcome = self._sandbox.take_outcome()
        if outcome[4] and not self._nonce:
            self._nonce = os.urandom(8).hex()
        return Result(outcome, self._tools, self._nonce)


def run(
    code: Code,
    *,
    tools: ToolsLike = (),
    inputs: Mapping[str, Any] | None = None,
    limits: Limits | None = None,
    modules: Iterable[str] | None = None,
    on_print: OnPrint | None = None,
    now: datetime | float | None = None,
    seed: int | None = None,
) -> Result:
    """Runs one script in a fresh sandbox. See `Session` for the options."""
    session = Session(tools, limits=limits, modules=modules, on_print=on_print, now=now, seed=seed)
    return session.run(code, inputs)


async def arun(
    code: Code,
    *,
    tools: ToolsLike = (),
    inputs: Mapping[str, Any] | None = None,
    limits: Limits | None = None,
    modules: Iterable[str] | None = None,
    on_print: OnPrint | None = None,
    now: datetime | float | None = None,
    seed: int | None = None,
) -> Result:
    """Like `run`, but leaves the event loop free."""
    session = Session(tools, limits=limits, modules=modules, on_print=on_print, now=now, seed=seed)
    return await session.arun(code, inputs)
