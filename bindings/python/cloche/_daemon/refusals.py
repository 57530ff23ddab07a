"""The API's errors, and the checks of a request's fields."""

import json
import re
from typing import Any

from cloche import Approve, Deny, Limits, SnapshotError
from cloche._limits import _DEFAULTS
from cloche._records import Decision
from cloche._sessions import check_id
from cloche._values import is_name
from cloche.stores import BusyError, ConflictError

Json = dict[str, Any]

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
_KINDS = {str: "a string", bool: "true or false", dict: "an object", list: "an array"}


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


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON")


def parse_body(data: bytes) -> object:
    try:
        return json.loads(data, parse_constant=_refuse_constant) if data.strip() else {}
    except RecursionError:
        raise Refusal("bad_request", "the body is nested too deeply") from None
    except ValueError as error:
        raise Refusal("bad_request", f"the body is not JSON: {error}") from None


def fields(given: object, what: str, required: str | None = None, **kinds: type) -> Json:
    """The fields that are not null. A field that is unknown is refused, never ignored."""
    if not isinstance(given, dict):
        raise Refusal("bad_request", f"{what} must be a JSON object")
    for name, value in given.items():
        if name not in kinds:
            known = ", ".join(kinds) or "none"
            raise Refusal("bad_request", f"{what} has no field {name[:80]!r}: it takes {known}")
        if value is not None and type(value) is not kinds[name]:
            raise Refusal("bad_request", f"{name!r} must be {_KINDS[kinds[name]]}")
    if required is not None and given.get(required) is None:
        raise Refusal("bad_request", f"{what} needs the field {required!r}")
    return {name: value for name, value in given.items() if value is not None}


def check_session_id(id: str) -> None:
    try:
        check_id(id)
    except ValueError as error:
        raise Refusal("bad_request", str(error)) from None


def check_cell_id(id: str) -> None:
    if not re.fullmatch(r"[A-Za-z0-9_.:-]{1,128}", id):
        rule = "1 to 128 letters, digits and _.:-"
        raise Refusal("bad_request", f"a cell's id must be {rule}, not {id[:150]!r}")


def check_inputs(inputs: Json) -> None:
    for name in inputs:
        if not is_name(name):
            raise Refusal("bad_request", f"{name[:80]!r} cannot be the name of a variable")


def lowered_limits(given: Json, highest: Limits) -> Limits:
    for name in given:
        if name not in _DEFAULTS:
            known = ", ".join(_DEFAULTS)
            raise Refusal("bad_request", f"there is no limit {name[:80]!r}, only {known}")
    try:
        limits = Limits(**given)
    except (TypeError, ValueError, OverflowError) as error:
        raise Refusal("bad_request", str(error)[:300]) from None
    for name in given:
        asked, most = getattr(limits, name), getattr(highest, name)
        if most is not None and (asked is None or asked > most):
            wish = "lift it" if asked is None else f"raise it to {asked}"
            message = f"the daemon's {name} limit is {most}, and a client cannot {wish}"
            raise Refusal("limit_too_high", message)
    return limits


def decisions_of(given: Json) -> dict[str, Decision]:
    decisions: dict[str, Decision] = {}
    for id, each in given.items():
        decision = fields(each, "a decision", "action", action=str, why=str)
        if decision["action"] not in ("approve", "deny"):
            raise Refusal("bad_request", '\'action\' must be "approve" or "deny"')
        is_approved = decision["action"] == "approve"
        decisions[id] = Approve() if is_approved else Deny(decision.get("why", ""))
    return decisions
