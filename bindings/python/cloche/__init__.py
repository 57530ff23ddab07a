"""Runs Python that a model wrote, in a sandbox inside your own process."""

from typing import TYPE_CHECKING

from cloche._limits import Limits
from cloche._one_off import arun, run
from cloche._program import Program, compile
from cloche._result import Result, ScriptError
from cloche._session import Session
from cloche._tools import Tool, Tools, tool

if TYPE_CHECKING:
    from cloche._check import Problem
    from cloche._records import Approve, Call, Deny, Error, Opaque, Raise, Return, Usage
    from cloche._sessions import Sessions
    from cloche._snapshots import DroppedHandleWarning, SnapshotError
    from cloche.stores import SessionStore
else:
    del TYPE_CHECKING

    # Where the names live that are imported on first use. Any other is in _records.
    _HOMES = {
        "DroppedHandleWarning": "_snapshots",
        "Problem": "_check",
        "SessionStore": "stores",
        "Sessions": "_sessions",
        "SnapshotError": "_snapshots",
    }

    def __getattr__(name: str) -> type:
        if name not in __all__:
            raise AttributeError(f"module 'cloche' has no attribute {name!r}")
        home = __import__(f"cloche.{_HOMES.get(name, '_records')}", fromlist=[name])
        return globals().setdefault(name, getattr(home, name))

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


__all__ = [
    "Approve",
    "Call",
    "Deny",
    "DroppedHandleWarning",
    "Error",
    "Limits",
    "Opaque",
    "Problem",
    "Program",
    "Raise",
    "Result",
    "Return",
    "ScriptError",
    "Session",
    "SessionStore",
    "Sessions",
    "SnapshotError",
    "Tool",
    "Tools",
    "Usage",
    "arun",
    "compile",
    "run",
    "tool",
]
