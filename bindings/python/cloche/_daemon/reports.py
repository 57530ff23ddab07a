"""A cell as JSON."""

import contextvars
import dataclasses
from collections import deque
from typing import Any

from cloche import Call, Opaque, Result, Tools
from cloche._values import argument_for_approval, short_repr
from cloche._wire import to_json
from cloche.client._protocol import FAILED, PAUSED, STOPPED, Json

# The class that the script got, the message and the `exit_code` of what a cell's tools last raised.
Raised = deque[tuple[str, str, int | None]]
raised_by_tools: contextvars.ContextVar[Raised] = contextvars.ContextVar("raised_by_tools")

_LONGEST_REPR = 1_000_000
_LONGEST_ARGUMENT = 4000


class NotingTools(Tools):
    """Notes each exception that passes to a script, which keeps none of its attributes."""

    __slots__ = ()

    def _describe(self, error: BaseException) -> tuple[str, tuple[Any, ...]]:
        described = super()._describe(error)
        if (raised := raised_by_tools.get(None)) is not None:
            code = getattr(error, "exit_code", None)
            is_integer = isinstance(code, int) and not isinstance(code, bool)
            raised.append((described[0], str(error), code if is_integer else None))
        return described


def _exit_code(result: Result, raised: Raised) -> int:
    error = result.error
    if error is None:
        return {"ok": 0, "paused": PAUSED, "stopped": STOPPED}[result.status]
    if (failure := result._outcome[3]) and failure[7] is not None:  # from sys.exit
        return failure[7] % 256
    for cls, message, code in reversed(raised):
        # A KeyError shows its argument in quotes.
        if cls == error.type and error.message in (message, repr(message)):
            return FAILED if code is None else int(code) % 256
    return FAILED


def _as_json(value: object) -> tuple[Any, str | None]:
    """The value, or why JSON cannot hold it."""
    try:
        return to_json(value), None
    except (TypeError, ValueError) as error:
        return None, str(error)


def _argument(value: object) -> Any:
    data, problem = _as_json(value)
    return data if problem is None else {"repr": short_repr(value, _LONGEST_ARGUMENT)}


def _call(call: Call) -> Json:
    args = {name: _argument(value) for name, value in call.args.items()}
    return {"id": call.id, "name": call.name, "args": args, "line": call.line}


def pending_call(call: Call) -> Json:
    """With one line for the person who decides, which a script's text cannot disguise."""
    shown = (argument_for_approval(name, value, "=") for name, value in call.args.items())
    return _call(call) | {"text": f"{call.name}({', '.join(shown)})"}


def _summary(result: Result) -> str:
    """`text` after its prints, with which it starts."""
    printed = "\n".join(part.removesuffix("\n") for part in (result.stdout, result.stderr) if part)
    text = result.text[len(printed.encode(errors="backslashreplace").decode()) :]
    text = text.removeprefix("\n")
    if not result.ok:
        return text
    if result.value is None:
        return "" if text == "(no output)" else text
    return text[len(_repr(result.value).encode(errors="backslashreplace").decode()) + 1 :]


def _repr(value: object) -> str:
    return short_repr(value, _LONGEST_REPR)


def blank_report(id: str, session: str, status: str) -> Json:
    return {
        "id": id,
        "session": session,
        "status": status,
        "value": None,
        "value_type": None,
        "data": None,
        "data_error": None,
        "stdout": "",
        "stderr": "",
        "error": None,
        "stopped_by": None,
        "calls": [],
        "pending": [],
        "unknown_calls": [],
        "usage": None,
        "variables": None,
        "summary": "",
        "text": "",
        "exit_code": None,
    }


def stopped_report(report: Json, stopped_by: str, why: str) -> Json:
    """For a cell that has no `Result`."""
    summary = f"Stopped: {why}."
    stop = {"status": "stopped", "stopped_by": stopped_by, "exit_code": STOPPED, "pending": []}
    return report | stop | {"summary": summary, "text": summary}


def result_report(
    id: str, session: str, result: Result, variables: dict[str, str] | None, raised: Raised
) -> Json:
    value = result.value
    data, data_error = _as_json(value)
    cls = value.type if isinstance(value, Opaque) else type(value).__name__
    return blank_report(id, session, result.status) | {
        "value": _repr(value) if result.ok else None,
        "value_type": cls if result.ok else None,
        "data": data,
        "data_error": data_error,
        "stdout": result.stdout,
        "stderr": result.stderr,
        "error": None if result.error is None else dataclasses.asdict(result.error),
        "stopped_by": result.stopped_by,
        "calls": [*map(_call, result.calls)],
        "pending": [*map(pending_call, result.pending)],
        "unknown_calls": [*map(_call, result.unknown_calls)],
        "usage": dataclasses.asdict(result.usage),
        "variables": variables,
        "summary": _summary(result),
        "text": result.for_model(),
        "exit_code": _exit_code(result, raised),
    }
