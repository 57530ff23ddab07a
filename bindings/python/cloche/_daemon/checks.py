"""Reads the parts of a request. What does not fit raises a `Refusal`."""

import inspect
import json
import math
import re
from urllib.parse import parse_qsl

from cloche import Approve, Deny, Limits
from cloche._daemon.refusals import Refusal
from cloche._sessions import check_id
from cloche._values import is_name
from cloche.client._protocol import Json

LIMIT_NAMES = [*inspect.signature(Limits).parameters]

_LONGEST_WAIT = 60.0
_KINDS = {str: "a string", bool: "true or false", dict: "an object", list: "an array"}


def parse_query(query: str) -> tuple[float, int | None]:
    """Gives `wait` and `since`."""
    given = dict(parse_qsl(query, keep_blank_values=True))
    try:
        wait = float(given.pop("wait", 0))
        since = int(given.pop("since")) if "since" in given else None
        if not given and 0 <= wait < math.inf and (since or 0) >= 0:
            return min(wait, _LONGEST_WAIT), since
    except ValueError:
        pass
    raise Refusal("bad_request", "the query takes only wait=SECONDS and since=CHARACTERS")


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
        if name not in LIMIT_NAMES:
            known = ", ".join(LIMIT_NAMES)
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


def decisions_of(given: Json) -> dict[str, Approve | Deny]:
    decisions: dict[str, Approve | Deny] = {}
    for id, each in given.items():
        decision = fields(each, "a decision", "action", action=str, why=str)
        if decision["action"] not in ("approve", "deny"):
            raise Refusal("bad_request", '\'action\' must be "approve" or "deny"')
        is_approved = decision["action"] == "approve"
        decisions[id] = Approve() if is_approved else Deny(decision.get("why", ""))
    return decisions
