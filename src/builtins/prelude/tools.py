"""Tool calls that take guest code, and the forms in which objects leave the sandbox."""

from _collections import deque

import _host
from _core import hint, is_frozen

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Generator

CROSS_AS_TEXT = {("fractions", "Fraction"), ("decimal", "Decimal"), ("uuid", "UUID")}
CROSS_AS_LISTS = (deque, type({}.keys()), type({}.values()), type({}.items()))
# No list is this long, so asking for one is a memory stop at once. A longer range has no len().
TOO_MANY_ITEMS = 2**40
HAVE_ZONES = {("datetime", "datetime"), ("datetime", "time")}


def with_fixed_zone(moment: object) -> object:
    from datetime import datetime, time, timezone

    offset = moment.utcoffset()
    zone = None if offset is None else timezone(offset)
    clock = time(moment.hour, moment.minute, moment.second, moment.microsecond, zone)
    return datetime.combine(moment, clock) if isinstance(moment, datetime) else clock


def form_of(item: object) -> object:
    if isinstance(item, dict):
        return dict(item)
    if type(item) is _host.Handle:
        raise hint(
            RuntimeError(f"{item!r} cannot be used: saving the session dropped its object"),
            "Call the tool that gave it again, to get a new one.",
        )
    if type(item) is range:
        return list(item[:TOO_MANY_ITEMS])
    if isinstance(item, CROSS_AS_LISTS):
        return list(item)
    if hasattr(type(item), "__dataclass_fields__"):
        from dataclasses import fields

        return {field.name: getattr(item, field.name) for field in fields(item)}
    for cls in type(item).__mro__:
        name = (cls.__module__, cls.__name__) if is_frozen(cls) else None
        if name in CROSS_AS_TEXT:
            return cls.__name__, cls.__str__(item)
        if name in HAVE_ZONES:
            return with_fixed_zone(item)
    try:
        return "", repr(item)
    except Exception:  # noqa: BLE001
        return "", object.__repr__(item)


def forms_of(value: object) -> dict:
    forms = {}
    pending = _host.survey(value, forms)
    while pending:
        item = pending.pop()
        if id(item) not in forms:
            form = forms[id(item)] = form_of(item)
            if type(form) in (dict, list):
                pending += _host.survey(form, forms)
    return forms


def receive(steps: list[tuple]) -> None:
    """Finishes values from the host. See arrivals.h."""
    for step in steps:
        if len(step) == 2:
            blank, text = step
            _host.become(blank, type(blank)(text))
        else:
            _host.insert(*step)


def receive_result(steps: list[tuple], request: _host.Call) -> object:
    receive(steps)
    return _host.result(request)


def call(request: _host.Call) -> object:
    _host.start(request, forms_of(request.arguments))
    return _host.result(request)


async def call_awaited(request: _host.Call) -> object:
    return call(request)


class Parked:
    """Hands an open call to the scheduler, which resumes the task once that call is settled."""

    def __init__(self, request: _host.Call) -> None:
        self.request = request

    def __await__(self) -> Generator:
        yield self.request


async def call_async(request: _host.Call) -> object:
    _host.start(request, forms_of(request.arguments))
    try:
        await Parked(request)
    except BaseException:
        _host.cancel(request)
        raise
    return _host.result(request)


def call_watched(request: _host.Call) -> object:
    coroutine = call_async(request)
    _host.watch(request, coroutine)
    return coroutine


class Record(dict):
    """A host's dataclass or model. Its fields come before a dict's methods: `order.items`."""

    __module__ = "builtins"
    __slots__ = ()

    def __getattribute__(self, name: str) -> object:
        if name in self:
            return self[name]
        return dict.__getattribute__(self, name)

    def __setattr__(self, name: str, value: object) -> None:
        self[name] = value

    def __dir__(self) -> list:
        return [*dict.keys(self), *dir(dict)]
