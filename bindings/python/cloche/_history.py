"""What a cell did before its session was loaded or forked, and the annex that stores it."""

import dataclasses
import json
import math
import re
from typing import Any

from cloche._records import Call, Opaque
from cloche._result import DONE, NOT_DONE, STARTED, Logged, Outcome, Result
from cloche._values import short_repr

_MOST_CALLS = 10_000
_LONGEST_FORM = 2000
_DEEPEST_FORM = 30
_STATES = {"done": DONE, "started": STARTED, "not done": NOT_DONE}
_STATE_NAMES = {state: name for name, state in _STATES.items()}
_LITERALS = {"bytes", "complex", "dict", "list", "set", "tuple"}
_NONCE = re.compile(r"[0-9a-fA-F]{0,64}")


@dataclasses.dataclass
class History:
    stdout: str = ""
    stderr: str = ""
    calls: list[Logged] = dataclasses.field(default_factory=list)
    unlisted: int = 0
    """How many calls were done and are no longer in `calls`."""
    lost_handles: frozenset[int] = frozenset()
    """The counters of the open calls whose arguments held a handle that was dropped."""

    @classmethod
    def of(cls, result: Result, lost_handles: frozenset[int]) -> "History":
        rows = result._rows()
        unlisted = result._unlisted() + sum(row[1] == DONE for row in rows[:-_MOST_CALLS])
        calls = [(row[0], row[1], result._call(row)) for row in rows[-_MOST_CALLS:]]
        return cls(result.stdout, result.stderr, calls, unlisted, lost_handles)

    def forget(self, counters: set[int]) -> None:
        """Drops the calls that are still open, since the sandbox logs those again."""
        self.calls = [row for row in self.calls if row[0] not in counters]

    def before(self, outcome: Outcome) -> Outcome:
        """The outcome of the whole cell, from that of its latest part."""
        value, stdout, stderr, failure, log = outcome[:5]
        entries, arguments, unlisted, _ = log or (b"", [], 0, ())
        whole_log = entries, arguments, self.unlisted + unlisted, self.calls
        return value, self.stdout + stdout, self.stderr + stderr, failure, whole_log, *outcome[5:]


def write_annex(nonce: str, history: History | None) -> bytes:
    annex: dict[str, object] = {"nonce": nonce}
    if history is not None:
        calls = [_write_call(nonce, row, history) for row in history.calls]
        annex |= {"stdout": history.stdout, "stderr": history.stderr, "calls": calls}
        if history.unlisted:
            annex["unlisted"] = history.unlisted
    return json.dumps(annex, separators=(",", ":")).encode()


def read_annex(data: bytes) -> tuple[str, History]:
    """Gives the nonce, which may be empty. Raises ValueError for an annex that is unsound."""
    try:
        annex = json.loads(data.decode(errors="surrogatepass") or "{}")
    except RecursionError:
        raise ValueError("it is nested too deeply") from None
    nonce = _field(annex, "nonce", "")
    if not _NONCE.fullmatch(nonce):
        raise ValueError("its nonce is not hexadecimal")
    entries: list[Any] = _field(annex, "calls", [])
    history = History(
        _field(annex, "stdout", ""),
        _field(annex, "stderr", ""),
        [_read_call(nonce, entry) for entry in entries],
        _field(annex, "unlisted", 0),
        frozenset(_field(e, "counter", 0) for e in entries if _field(e, "lost_handle", False)),
    )
    return nonce, history


def _field(record: object, key: str, default: Any) -> Any:
    """A member that has the class of `default`, or `default` if there is none."""
    if not isinstance(record, dict):
        raise ValueError("it has something else in place of an object")  # noqa: TRY004
    value = record.get(key, default)
    if type(value) is not type(default):
        raise ValueError(f"its {key[:100]!r} is not of the type {type(default).__name__}")
    if type(value) is int and not 0 <= value < 2**64:
        raise ValueError(f"its {key[:100]!r} is out of range")
    return value


def _write_call(nonce: str, row: Logged, history: History) -> dict[str, object]:
    counter, state, call = row
    args, types = dict(call.args), {}
    for name, value in call.args.items():
        if not _is_short_json(value):
            args[name] = short_repr(value, _LONGEST_FORM)
            types[name] = value.type if isinstance(value, Opaque) else type(value).__name__
    entry = {"counter": counter, "name": call.name, "args": args, "line": call.line}
    extras = {
        "reprs": types,
        "id": call.id != f"{nonce}-{counter}" and call.id,  # made before a fork
        "state": state != DONE and _STATE_NAMES[state],
        "lost_handle": counter in history.lost_handles,
    }
    return entry | {key: value for key, value in extras.items() if value}


def _read_call(nonce: str, entry: Any) -> Logged:
    counter, args = _field(entry, "counter", 0), _field(entry, "args", {})
    types = _field(entry, "reprs", {})
    for name in types:
        args[name] = _from_repr(_field(types, name, ""), _field(args, name, ""))
    call_id = _field(entry, "id", f"{nonce}-{counter}")
    call = Call(call_id, _field(entry, "name", ""), args, _field(entry, "line", 0))
    return counter, _STATES.get(_field(entry, "state", "done"), STARTED), call


def _is_short_json(root: object) -> bool:
    """Whether it is small, and comes back from JSON as it is."""
    room, unseen = 2 * _LONGEST_FORM, [(root, 0)]
    while unseen:
        value, depth = unseen.pop()
        room -= 1 + (len(value) if isinstance(value, (str, list, dict)) else 0)
        if room < 0 or depth > _DEEPEST_FORM:
            return False
        if type(value) is dict and all(type(key) is str for key in value):
            unseen += ((item, depth + 1) for item in (*value, *value.values()))
        elif type(value) is list:
            unseen += ((item, depth + 1) for item in value)
        elif not (
            value is None
            or type(value) in (str, bool)
            or (type(value) is int and value.bit_length() < 1024)
            or (type(value) is float and math.isfinite(value))
        ):
            return False
    return True


def _from_repr(cls: str, text: str) -> object:
    """The value if its repr is a literal, and otherwise an Opaque that shows the same."""
    # A repr that was cut, or that stands for a cycle, has an ellipsis.
    if cls in _LITERALS and len(text) <= _LONGEST_FORM and "..." not in text:
        import ast

        try:
            return ast.literal_eval(text)
        except (ValueError, TypeError, SyntaxError, ArithmeticError, MemoryError, RecursionError):
            pass
    return Opaque(cls, text)
