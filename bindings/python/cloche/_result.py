"""How a cell ended."""

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any, Literal

from cloche._tools import Tool, Tools
from cloche._values import short_repr

if TYPE_CHECKING:
    from cloche._records import Call, Error, Usage

StoppedBy = Literal["time", "wall", "memory", "output", "steps", "tool_calls", "interrupt", "crash"]
# A call's counter and state, with the call itself or with its place in a log.
Logged = tuple[int, int, "Call"]
_Row = tuple[int, int, "Call | int"]
# As the extension gives them. A failure is the stop, type, message, line, source line, traceback,
# variables and the int given to sys.exit. For a log see native/call_log.h: its last part has the
# calls from before a load or a fork. An outcome is the value, stdout, stderr, failure, log, hint,
# time, steps and peak memory.
Failure = tuple[StoppedBy | Literal[""], str, str, int, str, str, dict[str, str], int | None]
Log = tuple[bytes, list[Any], int, Sequence[Logged]]
Outcome = tuple[Any, str, str, Failure | None, Log | None, str, float, int, int]

NOT_DONE, STARTED, DONE = 0, 1, 2
_LONGEST_VALUE = 1_000_000
_LONGEST_LINE = 200
_LONGEST_ARGUMENT = 60
_MOST_LISTED = 10


class Result:
    """The outcome of a cell. A script's failure is a Result, never an exception."""

    __slots__ = ("_calls", "_nonce", "_outcome", "_pending", "_tools")

    def __init__(
        self, outcome: Outcome, tools: Tools, nonce: str, pending: "tuple[Call, ...]" = (), /
    ) -> None:
        self._outcome = outcome
        self._tools = tools
        self._nonce = nonce
        self._pending = pending
        self._calls: list[Call] | None = None

    @property
    def status(self) -> Literal["ok", "error", "stopped", "paused"]:
        """How the cell ended, or "paused" if it has not."""
        if self._outcome[3] is None:
            return "paused" if self._pending else "ok"
        return "stopped" if self.stopped_by else "error"

    @property
    def ok(self) -> bool:
        """Whether the status is "ok"."""
        return self._outcome[3] is None and not self._pending

    @property
    def value(self) -> Any:
        """The last expression's value, or None."""
        return self._outcome[0]

    @property
    def stdout(self) -> str:
        """What the cell printed, whatever the status."""
        return self._outcome[1]

    @property
    def stderr(self) -> str:
        """What the cell wrote to sys.stderr."""
        return self._outcome[2]

    @property
    def error(self) -> "Error | None":
        """None unless the status is "error"."""
        from cloche._records import Error

        failure = self._outcome[3]
        if failure is None or self.stopped_by:
            return None
        _, cls, message, line, _, traceback, *_ = failure
        return Error(cls, message, line or None, traceback, self._outcome[5] or None)

    @property
    def stopped_by(self) -> StoppedBy | None:
        """The limit that was reached, "interrupt" or "crash". None unless it is "stopped"."""
        failure = self._outcome[3]
        return (failure[0] or None) if failure else None

    @property
    def calls(self) -> "list[Call]":
        """The tool calls that reached the host, in order. At least the latest 10,000 are kept."""
        if self._calls is None:
            self._calls = [self._call(row) for row in self._rows()]
        return self._calls

    @property
    def unknown_calls(self) -> "list[Call]":
        """The calls that started and were cut short, so that they may have taken effect."""
        return [self._call(row) for row in self._rows() if row[1] == STARTED]

    @property
    def pending(self) -> "list[Call]":
        """The calls that wait for a decision. Empty unless the status is "paused"."""
        return list(self._pending)

    @property
    def usage(self) -> "Usage":
        """The cell's time, steps and peak memory."""
        from cloche._records import Usage

        return Usage(*self._outcome[6:])

    @property
    def text(self) -> str:
        """What to send back to the model, whatever happened. Lone surrogates are escaped."""
        parts, hint = [self.stdout, self.stderr], self._outcome[5]
        if failure := self._outcome[3]:
            parts += [_headline(failure), hint, *self._calls_made(), _survivors(failure[6])]
        elif self._pending:
            parts.append(self._summary())
        else:
            parts += ["" if self.value is None else short_repr(self.value, _LONGEST_VALUE), hint]
        text = "\n".join(part.removesuffix("\n") for part in parts if part) or "(no output)"
        return text.encode(errors="backslashreplace").decode()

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

    def __getstate__(self) -> tuple[None, dict[str, Any]]:
        """Leaves the tools behind, so that a result can go to a process that lacks them."""
        calls = [(row[0], row[1], self._call(row)) for row in self._rows()]
        log: Log = b"", [], self._unlisted(), calls
        slots = [name for cls in type(self).__mro__[:-1] for name in vars(cls)["__slots__"]]
        state = {name: getattr(self, name) for name in slots}
        outcome = *self._outcome[:4], log, *self._outcome[5:]
        return None, state | {"_outcome": outcome, "_tools": Tools()}

    def __repr__(self) -> str:
        return f"<Result {self.status}: {self._summary()[:_LONGEST_LINE]}>"

    def _summary(self) -> str:
        if failure := self._outcome[3]:
            return _headline(failure)
        if not self._pending:
            return short_repr(self.value, 80)
        shown = self._pending[-_MOST_LISTED:]
        return _listing("Waiting for approval", shown, len(self._pending) - len(shown))

    def _rows(self) -> list[_Row]:
        """The calls in order. Making a `Call` is left until it is needed."""
        log = self._outcome[4]
        if log is None:
            return []
        # Four numbers for each call: its counter, tool, line and state.
        entries = memoryview(log[0]).cast("Q")
        rows: list[_Row] = list(zip(entries[::4], entries[3::4], range(len(entries))))
        return sorted([*log[3], *rows], key=lambda row: row[0]) if log[3] else rows

    def _unlisted(self) -> int:
        """How many calls were done and have dropped out of the log."""
        log = self._outcome[4]
        return log[2] if log else 0

    def _entry(self, index: int) -> "tuple[Tool, int]":
        """The tool and the line of a call in the log."""
        assert self._outcome[4]
        number, line = memoryview(self._outcome[4][0]).cast("Q")[4 * index + 1 : 4 * index + 3]
        return self._tools._tools[number], line

    def _call(self, row: _Row) -> "Call":
        from cloche._records import Call

        counter, _, place = row
        if not isinstance(place, int):
            return place
        assert self._outcome[4]
        tool, line = self._entry(place)
        args, keywords = self._outcome[4][1][2 * place : 2 * place + 2]
        named = dict(tool._interface.by_name(args, keywords or {}))
        return Call(f"{self._nonce}-{counter}", tool.name, named, line)

    def _calls_made(self) -> list[str]:
        rows, lookups = self._rows(), {tool.name for tool in self._tools._lookups}

        def name_of(place: "int | Call") -> str:
            return (self._entry(place)[0] if isinstance(place, int) else place).name

        def listing(label: str, state: int, dropped: int) -> str:
            found = [row for row in rows if row[1] == state]
            if lookups:
                found = [row for row in found if name_of(row[2]) not in lookups]
            shown = [self._call(row) for row in found[-_MOST_LISTED:]]
            return _listing(label, shown, dropped + len(found) - len(shown)) if shown else ""

        return [
            listing("Already done, do not repeat", DONE, self._unlisted()),
            listing("Cut short, and may have taken effect", STARTED, 0),
        ]


class ScriptError(Exception):
    """Raised by `Result.unwrap` for a cell that failed, was stopped or is paused."""

    __module__ = "cloche"

    def __init__(self, result: Result, /) -> None:
        super().__init__(result)
        self.result = result

    def __str__(self) -> str:
        return self.result._summary()


def _cut_mark(count: int) -> str:
    return f"\n[... {count} characters cut ...]\n"


def _headline(failure: Failure) -> str:
    _, cls, message, line, source_line, *_ = failure
    what = ": ".join(filter(None, [cls or "Stopped", message]))
    where = ": ".join(filter(None, [f"at line {line}", source_line[:_LONGEST_LINE]]))
    return f"{what} {where}" if line else what


def _describe_call(call: "Call") -> str:
    args = (
        f"{name[:_LONGEST_ARGUMENT]}={short_repr(value, _LONGEST_ARGUMENT)}"
        for name, value in call.args.items()
    )
    return f"{call.name}({', '.join(args)}) at line {call.line}"


def _listing(label: str, calls: "Iterable[Call]", earlier: int) -> str:
    listed = [f"{earlier} earlier calls"] * (earlier > 0) + [*map(_describe_call, calls)]
    return f"{label}: {', '.join(listed)}."


def _survivors(variables: dict[str, str]) -> str:
    most = 3 * _MOST_LISTED
    listed = [f"{name} ({summary})" for name, summary in list(variables.items())[-most:]]
    if len(variables) > most:
        listed.append(f"and {len(variables) - most} more")
    return f"Still defined: {', '.join(listed)}." if listed else ""
