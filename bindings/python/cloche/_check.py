"""What can be seen of a cell without running it. The engine finds all but the wrong arguments."""

import dataclasses
import functools
from collections.abc import Sequence
from typing import Any

from cloche import _native
from cloche._interface import UNKNOWN, ArgumentError
from cloche._tools import Tools

# The type, message, line and hint, with 0 and "" for what is absent.
ProblemRow = tuple[str, str, int, str]


@dataclasses.dataclass(frozen=True)
class Problem:
    """The exception that a line would raise if it were reached."""

    type: str
    """Such as "NameError", or "Stopped" if the check passed one of the session's limits."""
    message: str
    line: int | None
    hint: str | None

    def __str__(self) -> str:
        place = f" at line {self.line}" if self.line else ""
        return "\n".join(filter(None, [f"{self.type}: {self.message}{place}", self.hint]))


def _fault_in(tools: Tools, index: int, args: list[Any], keywords: dict[str, Any]) -> str:
    def known(value: object) -> object:
        return UNKNOWN if value is ... else value

    interface = tools._tools[index]._interface
    try:
        interface.bind(tuple(map(known, args)), {key: known(v) for key, v in keywords.items()})
    except ArgumentError as error:
        return str(error)
    except Exception:  # noqa: BLE001 - from the host's own class, and the real call will show it
        return ""
    return ""


def _merged(rows: list[ProblemRow], from_ty: Sequence[ProblemRow]) -> list[ProblemRow]:
    """ty repeats in other words much of what the engine has found."""
    lines = {row[2] for row in rows}
    return sorted([*rows, *(row for row in from_ty if row[2] not in lines)], key=lambda r: r[2])


def check(
    sandbox: _native.Sandbox, tools: Tools, source: str | bytes, from_ty: Sequence[ProblemRow]
) -> list[Problem]:
    rows = sandbox.check(source, functools.partial(_fault_in, tools))
    return [
        Problem(cls or "Stopped", message, line or None, hint or None)
        for cls, message, line, hint in _merged(rows, from_ty)
    ]


def refuse_problems(sandbox: _native.Sandbox, tools: Tools, from_ty: Sequence[ProblemRow]) -> None:
    """Makes the cell that was just started fail, if it has any problem."""
    rows = sandbox.review(functools.partial(_fault_in, tools))
    sandbox.refuse(_merged(rows, from_ty))
