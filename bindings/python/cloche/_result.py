"""How a cell ended."""

import dataclasses
from typing import Any, Literal

from cloche._tools import Tools
from cloche._values import short_repr

StoppedBy = Literal["time", "wall", "memory", "output", "steps", "tool_calls", "interrupt"]
# As the extension gives them. A failure is the stop, type, message, line, source line, traceback,
# hint, variables, and counters of the calls that raised. A logged call is its counter, tool, line,
# arguments and keywords. An outcome is the value, stdout, stderr, failure, log, time, steps and
# peak memory.
Failure = tuple[StoppedBy | Literal[""], str, str, int, str, str, str, dict[str, str], list[int]]
LoggedCall = tuple[int, int, int, tuple[Any, ...], dict[str, Any] | None]
Outcome = tuple[Any, str, str, Failure | None, list[LoggedCall] | None, float, int, int]

_LONGEST_VALUE = 1_000_000
_LONGEST_LINE = 200
_LONGEST_ARGUMENT = 60
_MOST_LISTED = 10


@dataclasses.dataclass(frozen=True)
class Call:
    """A script's call of a tool."""

    id: str
    """Unique to this call of this session, so it can serve as an idempotency key."""
    name: str
    args: dict[str, Any]
    """By parameter name. A large one is kept only as an Opaque, with the start of its repr."""
    line: int


@dataclasses.dataclass(frozen=True)
class Error:
    """The exception that ended a cell."""

    type: str
    message: str
    line: int | None
    traceback: str = dataclasses.field(repr=False)
    hint: str | None


@dataclasses.dataclass(frozen=True)
class Usage:
    time: float
    """Seconds of running, waits not counted."""
    steps: int
    peak_memory: int


class Result:
    """The outcome of a cell. A script's failure is a Result, never an exception."""

    __slots__ = ("_calls", "_nonce", "_outcome", "_tools")

    def __init__(self, outcome: Outcome, tools: Tools, nonce: str) -> None:
        self._outcome = outcome
        self._tools = tools
        self._nonce = nonce
        self._calls: list[Call] | None = None

    @property
    def status(self) -> Literal["ok", "error", "stopped"]:
        return "ok" if self.ok else "stopped" if self.stopped_by else "error"

    @property
    def ok(self) -> bool:
        return self._outcome[3] is None

    @property
    def value(self) -> Any:
        """The last expression's value, or None."""
        return self._outcome[0]

    @property
    def stdout(self) -> str:
        return self._outcome[1]

    @property
    def stderr(self) -> str:
        return self._outcome[2]

    @property
    def error(self) -> Error | None:
        """None unless the status is "error"."""
        failure = self._outcome[3]
        if failure is None or self.stopped_by:
            return None
        _, cls, message, line, _, traceback, hint, *_ = failure
        return Error(cls, message, line or None, traceback, hint or None)

    @property
    def stopped_by(self) -> StoppedBy | None:
        failure = self._outcome[3]
        return (failure[0] or None) if failure else None

    @property
    def calls(self) -> list[Call]:
        """The tool calls that reached the host, in order."""
        if self._calls is None:
            self._calls = [self._to_call(logged) for logged in self._outcome[4] or ()]
        return self._calls

    @property
    def usage(self) -> Usage:
        return Usage(*self._outcome[5:])

    @property
    def text(self) -> str:
        """What to send back to the model, whatever happened."""
        parts = [self.stdout, self.stderr]
        if failure := self._outcome[3]:
            *_, hint, variables, raised = failure
            parts += [
                _headline(failure),
                hint,
                self._calls_done(set(raised)),
                _survivors(variables),
            ]
        elif self.value is not None:
            parts.append(short_repr(self.value, _LONGEST_VALUE))
        return "\n".join(part.removesuffix("\n") for part in parts if part) or "(no output)"

    def for_model(self, max_chars: int = 8000) -> str:
        """`text`, with its middle cut out if it is longer than `max_chars`."""
        text = self.text
        if len(text) <= max_chars:
            return text
        kept = max_chars - len(_cut_mark(len(text)))
        if kept <= 0:
            return text[: max(max_chars, 0)]
        return text[: kept // 2] + _cut_mark(len(text) - kept) + text[kept // 2 - kept :]

    def unwrap(self) -> Any:
        """The value. Raises ScriptError unless the status is "ok"."""
        if not self.ok:
            raise ScriptError(self)
        return self.value

    def __repr__(self) -> str:
        failure = self._outcome[3]
        detail = _headline(failure)[:_LONGEST_LINE] if failure else short_repr(self.value, 80)
        return f"<Result {self.status}: {detail}>"

    def _to_call(self, logged: LoggedCall) -> Call:
        counter, index, line, args, keywords = logged
        named = self._tools._arguments_by_name(index, args, keywords or {})
        return Call(f"{self._nonce}-{counter}", self._tools._tools[index].name, named, line)

    def _calls_done(self, raised: set[int]) -> str:
        log = [logged for logged in self._outcome[4] or () if logged[0] not in raised]
        listed = [_describe_call(self._to_call(logged)) for logged in log[-_MOST_LISTED:]]
        if len(log) > _MOST_LISTED:
            listed.insert(0, f"{len(log) - _MOST_LISTED} earlier calls")
        return f"Already done, do not repeat: {', '.join(listed)}." if listed else ""


class ScriptError(Exception):
    """Raised by `Result.unwrap` for a cell that failed or was stopped."""

    def __init__(self, result: Result) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        failure = self.result._outcome[3]
        return _headline(failure) if failure else ""


def _cut_mark(count: int) -> str:
    return f"\n[... {count} characters cut ...]\n"


def _headline(failure: Failure) -> str:
    _, cls, message, line, source_line, *_ = failure
    what = ": ".join(filter(None, [cls or "Stopped", message]))
    where = ": ".join(filter(None, [f"at line {line}", source_line[:_LONGEST_LINE]]))
    return f"{what} {where}" if line else what


def _describe_call(call: Call) -> str:
    args = (f"{name}={short_repr(value, _LONGEST_ARGUMENT)}" for name, value in call.args.items())
    return f"{call.name}({', '.join(args)}) at line {call.line}"


def _survivors(variables: dict[str, str]) -> str:
    most = 3 * _MOST_LISTED
    listed = [f"{name} ({summary})" for name, summary in list(variables.items())[-most:]]
    if len(variables) > most:
        listed.append(f"and {len(variables) - most} more")
    return f"Still defined: {', '.join(listed)}." if listed else ""
