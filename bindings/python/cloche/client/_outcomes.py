"""What a request gives or raises."""

from typing import TYPE_CHECKING, Any, Literal

from cloche.client._protocol import Json, is_done

if TYPE_CHECKING:
    from cloche import Call, Error, Usage

Status = Literal["queued", "running", "ok", "error", "stopped", "paused"]


def to_calls(listed: list[Json]) -> "list[Call]":
    from cloche import Call

    return [Call(each["id"], each["name"], each["args"], each["line"]) for each in listed]


class Cell:
    """A cell as the daemon last reported it. `json` is the whole report."""

    id: str
    session: str
    status: Status
    stdout: str
    stderr: str
    stopped_by: str | None
    text: str
    """`Result.for_model()`."""
    variables: dict[str, str] | None

    def __init__(self, json: Json) -> None:
        self.json = json
        self.id, self.session, self.status = json["id"], json["session"], json["status"]
        self.stdout, self.stderr, self.text = json["stdout"], json["stderr"], json["text"]
        self.stopped_by, self.variables = json["stopped_by"], json["variables"]

    @property
    def ok(self) -> bool:
        """Whether the status is "ok"."""
        return self.status == "ok"

    @property
    def done(self) -> bool:
        """Whether it has ended or paused."""
        return is_done(self.json)

    @property
    def value(self) -> Any:
        """The last expression's value as JSON data, or an `Opaque` if JSON cannot hold it."""
        if self.json["data_error"] is None:
            return self.json["data"]
        from cloche import Opaque

        return Opaque(self.json["value_type"], self.json["value"])

    @property
    def error(self) -> "Error | None":
        """None unless the status is "error"."""
        from cloche import Error

        error, names = self.json["error"], ("type", "message", "line", "traceback", "hint")
        return None if error is None else Error(*(error[name] for name in names))

    @property
    def usage(self) -> "Usage | None":
        """None until the cell has run."""
        from cloche import Usage

        usage = self.json["usage"]
        return None if usage is None else Usage(usage["time"], usage["steps"], usage["peak_memory"])

    @property
    def calls(self) -> "list[Call]":
        return to_calls(self.json["calls"])

    @property
    def pending(self) -> "list[Call]":
        return to_calls(self.json["pending"])

    @property
    def unknown_calls(self) -> "list[Call]":
        return to_calls(self.json["unknown_calls"])

    def __repr__(self) -> str:
        return f"<Cell {self.id} {self.status}: {self.text[-200:]!r}>"


class DaemonError(Exception):
    """A request that was refused or that failed. A script's own failure is a `Cell`."""

    code = "failed"
    """The cause, as the HTTP API names it."""
    cell: str | None = None
    """The id of the cell that the request was about, for `poll` and `interrupt`."""
    steps: tuple[Cell, ...] = ()
    """From `steps`, the cells that had ended before."""


class Unreachable(DaemonError, ConnectionError):
    """There is no daemon, or the connection was lost. If `cell` is set, that cell may have run."""

    code = "unreachable"


class RequestTimeout(DaemonError, TimeoutError):
    """No answer came in time. The cell has not been stopped."""

    code = "timeout"


def daemon_error(code: str, message: str) -> DaemonError:
    error = DaemonError(message)
    error.code = code
    return error
