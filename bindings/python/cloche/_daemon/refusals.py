"""The API's errors."""

from cloche import SnapshotError
from cloche.client._protocol import Json
from cloche.stores import BusyError, ConflictError

_STATUSES = {
    "bad_request": 400,
    "unauthorized": 401,
    "browser": 403,
    "limit_too_high": 403,
    "no_session": 404,
    "no_cell": 404,
    "no_route": 404,
    "bad_method": 405,
    "too_slow": 408,
    "paused": 409,
    "not_paused": 409,
    "no_call": 409,
    "taken": 409,
    "busy": 409,
    "mismatch": 409,
    "unreadable": 409,
    "too_large": 413,
    "not_json": 415,
    "too_many_cells": 429,
    "too_many_sessions": 429,
    "host_failed": 500,
    "store_failed": 503,
    "closing": 503,
}


class Refusal(Exception):
    """A request that cannot be carried out."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.status = _STATUSES[code]

    def json(self) -> Json:
        return {"error": {"code": self.code, "message": str(self)}}


def refusal_of(error: BaseException) -> Refusal:
    """What a client is told of an exception from `Sessions` or its store."""
    if isinstance(error, Refusal):
        return error
    if isinstance(error, SnapshotError):
        return Refusal("unreadable", str(error))
    if isinstance(error, BusyError):
        return Refusal("busy", str(error))
    if isinstance(error, (OSError, ConflictError)):
        return Refusal("store_failed", f"the store failed: {error}")
    import logging

    logging.getLogger("cloche.daemon").error("The host ended a request", exc_info=error)
    return Refusal("host_failed", f"the host ended the request with {type(error).__name__}")


def no_session(id: str) -> Refusal:
    return Refusal("no_session", f"there is no session {id!r}")
