"""One script in a fresh sandbox."""

from collections.abc import Iterable, Mapping
from datetime import datetime
from typing import Any

from cloche._limits import Limits
from cloche._native import WAITING
from cloche._options import Code, Isolation, OnCall, OnPrint, Preflight
from cloche._result import Result
from cloche._session import Session
from cloche._tools import ToolsLike


def run(
    code: Code,
    *,
    tools: ToolsLike = (),
    inputs: Mapping[str, Any] | None = None,
    limits: Limits | None = None,
    modules: Iterable[str] | None = None,
    preflight: Preflight = "auto",
    isolation: Isolation = None,
    on_print: OnPrint | None = None,
    on_call: OnCall | None = None,
    now: datetime | float | None = None,
    seed: int | None = None,
) -> Result:
    """Runs one script in a fresh sandbox. See `Session` for the options."""
    # Calling the class would gather the keywords in a dict, which shows in a run of microseconds.
    session = Session.__new__(Session)
    Session.__init__(
        session,
        tools,
        limits=limits,
        modules=modules,
        preflight=preflight,
        isolation=isolation,
        on_print=on_print,
        on_call=on_call,
        now=now,
        seed=seed,
    )
    if preflight == "types":
        return session.run(code, inputs)
    # Nothing else has this session, so it needs no lock and no tidying after an exception.
    session._start(code, inputs, None, preflight, ())
    if session._sandbox.advance(True) == WAITING:
        session._open_cell().drive()
    return session._result()


async def arun(
    code: Code,
    *,
    tools: ToolsLike = (),
    inputs: Mapping[str, Any] | None = None,
    limits: Limits | None = None,
    modules: Iterable[str] | None = None,
    preflight: Preflight = "auto",
    isolation: Isolation = None,
    on_print: OnPrint | None = None,
    on_call: OnCall | None = None,
    now: datetime | float | None = None,
    seed: int | None = None,
) -> Result:
    """Like `run`, but leaves the event loop free."""
    session = Session(
        tools,
        limits=limits,
        modules=modules,
        preflight=preflight,
        isolation=isolation,
        on_print=on_print,
        on_call=on_call,
        now=now,
        seed=seed,
    )
    return await session.arun(code, inputs)
