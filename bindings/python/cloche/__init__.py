"""Runs Python that a model wrote, in a sandbox inside your own process."""

from cloche._limits import Limits
from cloche._program import Program, compile
from cloche._result import Call, Error, Result, ScriptError, Usage
from cloche._session import Session, arun, run
from cloche._tools import Tool, Tools, tool
from cloche._values import Opaque

__all__ = [
    "Call",
    "Error",
    "Limits",
    "Opaque",
    "Program",
    "Result",
    "ScriptError",
    "Session",
    "Tool",
    "Tools",
    "Usage",
    "arun",
    "compile",
    "run",
    "tool",
]
