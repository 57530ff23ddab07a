"""What a client can ask, written once for both clients.

An operation is a generator. It yields a `Request` and is sent the answer, or thrown the
`DaemonError`. A number that it yields is seconds to sleep.
"""

import math
import os
import time
from collections.abc import Callable, Generator, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Literal, TypeVar
from urllib.parse import quote

from cloche import Limits
from cloche.client._addresses import default_socket
from cloche.client._outcomes import (
    Cell,
    DaemonError,
    RequestTimeout,
    Unreachable,
    to_calls,
)
from cloche.client._protocol import Json, new_cell_id
from cloche.client._transport import Dropped, Endpoint, Request

if TYPE_CHECKING:
    from ssl import SSLContext

    from cloche import Call

T = TypeVar("T")
Plan = Generator[Request | float, Any, T]
OnPrint = Callable[[Literal["stdout", "stderr"], str], object]

_LONGEST_WAIT = 20.0  # of one request, so that a proxy does not take it for dead
_LONGEST_DELAY = 60.0  # of an answer, past the wait that it was asked for
_SHORTEST_DELAY = 1.0
_RECONNECT_GAPS = (0.05, 0.2, 0.75)


def _segment(text: str) -> str:
    """Dots too, or a proxy would resolve ".."."""
    if not isinstance(text, str):
        raise TypeError(f"an id must be str, not {type(text).__name__}")
    return quote(text, safe="", errors="surrogatepass").replace(".", "%2E")


def _deadline(timeout: float | None) -> float:
    if timeout is not None and not timeout >= 0:
        raise ValueError(f"timeout must be None or seconds, not {timeout!r}")
    return math.inf if timeout is None else time.monotonic() + timeout


def _times(deadline: float) -> tuple[float, float]:
    """How long the next request asks the daemon to wait, and how long the client waits for it."""
    left = max(deadline - time.monotonic(), 0)
    wait = round(min(left, _LONGEST_WAIT), 3)
    return wait, min(wait + _LONGEST_DELAY, left + _SHORTEST_DELAY)


def _cell_request(
    code: str, inputs: Mapping[str, Any] | None, limits: Limits | None, fork: bool, id: str | None
) -> Json:
    if not isinstance(code, str):
        raise TypeError(f"code must be str, not {type(code).__name__}")
    if not isinstance(limits, Limits | None):
        raise TypeError(f"limits must be a cloche.Limits, not {type(limits).__name__}")
    body: Json = {"id": new_cell_id() if id is None else id, "code": code, "fork": fork}
    if inputs:
        from cloche._wire import to_json

        body["inputs"] = to_json(dict(inputs))
    if limits is not None:
        body["limits"] = limits._given
    return body


class Operations:
    def __init__(
        self,
        session: str | None = None,
        *,
        address: str | os.PathLike[str] | None = None,
        token: str | None = None,
        tls: "SSLContext | None" = None,
    ) -> None:
        """`address` is a socket's path or a URL. Nothing connects until the first request.

        The defaults are those of `clochectl`: CLOCHE_SESSION or "default", CLOCHE_URL or
        CLOCHE_SOCKET or the user's own socket, and CLOCHE_TOKEN.
        """
        variable = os.environ.get
        if address is None:
            address = variable("CLOCHE_URL") or variable("CLOCHE_SOCKET") or default_socket()
        if token is None:
            token = variable("CLOCHE_TOKEN") or None
        self.session = (variable("CLOCHE_SESSION") or "default") if session is None else session
        self._endpoint = Endpoint(os.fspath(address), token, tls)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {self.session!r} at {self._endpoint.address}>"

    def _run(
        self,
        code: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        limits: Limits | None = None,
        fork: bool = False,
        id: str | None = None,
        on_print: OnPrint | None = None,
        timeout: float | None = None,
    ) -> Plan[Cell]:
        """Runs a cell until it ends or pauses. A repeat with the same `id` only gives its result.

        After `timeout` seconds it raises RequestTimeout, and the cell runs on.
        """
        body = _cell_request(code, inputs, limits, fork, id)
        return self._start_and_follow("/cells", body, on_print, _deadline(timeout))

    def _steps(
        self, cells: Iterable[str], *, limits: Limits | None = None, timeout: float | None = None
    ) -> Plan[list[Cell]]:
        """Runs cells in turn, up to the first that is not "ok", and gives those that ran."""
        if isinstance(cells, str):
            raise TypeError("cells must be a list of str, not one str")
        deadline, ran = _deadline(timeout), []
        for body in [_cell_request(code, None, limits, False, None) for code in cells]:
            try:
                ran.append((yield from self._start_and_follow("/cells", body, None, deadline)))
            except DaemonError as error:
                error.steps = tuple(ran)
                raise
            if not ran[-1].ok:
                break
        return ran

    def _fire(
        self,
        code: str,
        inputs: Mapping[str, Any] | None = None,
        *,
        limits: Limits | None = None,
        fork: bool = False,
        id: str | None = None,
    ) -> Plan[str]:
        """Starts a cell and gives its id at once."""
        body = _cell_request(code, inputs, limits, fork, id)
        return Cell((yield from self._start("/cells", body, "", _LONGEST_DELAY))).id

    def _poll(self, id: str, *, wait: float | None = 0) -> Plan[Cell]:
        """A cell's status and output so far, once it is done or after `wait` seconds."""
        deadline = _deadline(wait)
        while True:
            seconds = _times(deadline)[0]
            cell = Cell((yield from self._look(id, f"?wait={seconds}", seconds + _LONGEST_DELAY)))
            if cell.done or time.monotonic() >= deadline:
                return cell

    def _interrupt(self, id: str | None = None) -> Plan[bool]:
        """Stops that cell, or else the session's running or paused one. Gives whether it did."""
        target = self._target("") if id is None else f"/v1/cells/{_segment(id)}"
        return bool((yield Request("POST", f"{target}/interrupt", {}))["interrupted"])

    def _approve(
        self,
        calls: Iterable[str] | None = None,
        *,
        on_print: OnPrint | None = None,
        timeout: float | None = None,
    ) -> Plan[Cell]:
        """Runs the pending calls that have these ids, or all of them, and goes on with the cell."""
        return self._decide(calls, {"action": "approve"}, new_cell_id(), on_print, timeout)

    def _deny(
        self,
        calls: Iterable[str] | None = None,
        *,
        why: str = "",
        on_print: OnPrint | None = None,
        timeout: float | None = None,
    ) -> Plan[Cell]:
        """Like `approve`, but the script gets a PermissionError for each."""
        return self._decide(calls, {"action": "deny", "why": why}, new_cell_id(), on_print, timeout)

    def _pending(self) -> "Plan[list[Call]]":
        """The calls that wait for a decision."""
        return to_calls((yield from self._describe())["pending"])

    def _variables(self) -> Plan[dict[str, str]]:
        """The variables as the last cell left them, each with a summary such as "list of 40"."""
        return dict((yield from self._describe())["variables"])

    def _complete(self, text: str) -> Plan[list[str]]:
        """What the dotted name at the end of `text` may become."""
        answer = yield Request("POST", self._target("/complete"), {"text": text})
        return list(answer["completions"])

    def _fork(self, new_id: str) -> Plan[None]:
        """Copies the session as it was last saved."""
        yield Request("POST", self._target("/fork"), {"new_id": new_id})

    def _delete(self) -> Plan[None]:
        """Removes the session."""
        yield Request("DELETE", self._target(""))

    def _sessions(self) -> Plan[list[str]]:
        """The ids of all sessions, sorted."""
        return [each["id"] for each in (yield Request("GET", "/v1/sessions"))["sessions"]]

    def _prompt(self) -> Plan[str]:
        """`Tools.prompt()` for the daemon's tools and limits."""
        return str((yield Request("GET", "/v1/tools"))["prompt"])

    def _target(self, rest: str) -> str:
        return f"/v1/sessions/{_segment(self.session)}{rest}"

    def _describe(self) -> Plan[Json]:
        return dict((yield Request("GET", self._target(""))))

    def _decide(
        self,
        calls: Iterable[str] | None,
        decision: Json,
        id: str,
        on_print: OnPrint | None,
        timeout: float | None,
    ) -> Plan[Cell]:
        if isinstance(calls, str):
            raise TypeError("calls must be a list of ids, not one str")
        deadline = _deadline(timeout)
        if calls is None:
            calls = [call["id"] for call in (yield from self._describe())["pending"]]
        body = {"id": id, "decisions": dict.fromkeys(calls, decision)}
        return (yield from self._start_and_follow("/resume", body, on_print, deadline))

    def _start_and_follow(
        self, rest: str, body: Json, on_print: OnPrint | None, deadline: float
    ) -> Plan[Cell]:
        answer: Json | None = None
        while True:
            wait, patience = _times(deadline)
            query = f"?wait={wait}"
            if on_print is not None:
                query += f"&since={answer['next'] if answer else 0}"
            if answer is None:
                answer = yield from self._start(rest, body, query, patience)
            else:
                answer = yield from self._look(body["id"], query, patience)
            if on_print is not None:
                for stream, text in answer.pop("output"):
                    on_print(stream, text)
            cell = Cell(answer)
            if cell.done:
                answer.pop("next", None)
                return cell
            if time.monotonic() >= deadline:
                late = RequestTimeout(f"the cell {cell.id} is still {cell.status}")
                late.cell = cell.id
                raise late

    def _start(self, rest: str, body: Json, query: str, patience: float) -> Plan[Json]:
        """Sends a cell once. If the answer is lost it only asks: a new daemon may not know the id."""
        try:
            return dict((yield Request("POST", self._target(rest) + query, body, patience)))
        except Dropped as error:
            dropped = error
        except Unreachable:
            raise
        except DaemonError as error:
            error.cell = body["id"]
            raise
        try:
            return (yield from self._look(body["id"], query, patience))
        except DaemonError as error:
            if error.code not in ("unreachable", "no_cell"):
                raise
        dropped.cell = body["id"]
        raise dropped

    def _look(self, id: str, query: str, patience: float) -> Plan[Json]:
        gaps = list(_RECONNECT_GAPS)
        while True:
            try:
                request = Request("GET", f"/v1/cells/{_segment(id)}{query}", None, patience)
                return dict((yield request))
            except DaemonError as error:
                error.cell = id
                if not (gaps and isinstance(error, Unreachable)):
                    raise
            yield gaps.pop(0)
