"""The host's clocks, and times as tuples. Local time is UTC."""

from _datetime import (
    fields_at,
    format_fields,
    gmtime,
    localtime,
    monotonic,
    parse_fields,
    seconds_of,
    sleep,
    time,
)
from operator import index, itemgetter

import _host
from _core import MISSING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable
    from typing import Self

__all__ = [
    "CLOCK_MONOTONIC",
    "CLOCK_PROCESS_CPUTIME_ID",
    "CLOCK_REALTIME",
    "CLOCK_THREAD_CPUTIME_ID",
    "altzone",
    "asctime",
    "clock_gettime",
    "clock_gettime_ns",
    "ctime",
    "daylight",
    "get_clock_info",
    "gmtime",
    "localtime",
    "mktime",
    "monotonic",
    "monotonic_ns",
    "perf_counter",
    "perf_counter_ns",
    "process_time",
    "process_time_ns",
    "sleep",
    "strftime",
    "strptime",
    "struct_time",
    "thread_time",
    "thread_time_ns",
    "time",
    "time_ns",
    "timezone",
    "tzname",
    "tzset",
]

CLOCK_REALTIME, CLOCK_MONOTONIC, CLOCK_PROCESS_CPUTIME_ID, CLOCK_THREAD_CPUTIME_ID = range(4)

timezone = altzone = daylight = 0
tzname = ("UTC", "UTC")

time_ns = _host.now
perf_counter = process_time = thread_time = monotonic
monotonic_ns = perf_counter_ns = process_time_ns = thread_time_ns = _host.monotonic


def tzset() -> None:
    """Does nothing, since the local zone cannot change."""


def clock_gettime_ns(clock: int, /) -> int:
    if not CLOCK_REALTIME <= index(clock) <= CLOCK_THREAD_CPUTIME_ID:
        raise OSError(22, "Invalid argument")
    return time_ns() if clock == CLOCK_REALTIME else monotonic_ns()


def clock_gettime(clock: int, /) -> float:
    return clock_gettime_ns(clock) / 1e9


def get_clock_info(name: str, /) -> object:
    from types import SimpleNamespace

    if name not in ("monotonic", "perf_counter", "process_time", "thread_time", "time"):
        raise ValueError("unknown clock")
    is_wall = name == "time"
    return SimpleNamespace(
        implementation="host", monotonic=not is_wall, adjustable=is_wall, resolution=1e-09
    )


def _sleep(seconds: float, /) -> None:
    if not isinstance(seconds, float) and not hasattr(type(seconds), "__index__"):
        if not hasattr(type(seconds), "__float__"):
            raise TypeError(
                f"'{type(seconds).__name__}' object cannot be interpreted as an integer or float"
            )
        seconds = float(seconds)
    _host.sleep(seconds)


class struct_time(tuple):
    """A date and a time as nine numbers, with the zone's name and offset on the side."""

    __slots__ = ("_zone",)
    __match_args__ = (
        "tm_year",
        "tm_mon",
        "tm_mday",
        "tm_hour",
        "tm_min",
        "tm_sec",
        "tm_wday",
        "tm_yday",
        "tm_isdst",
    )
    n_fields = 11
    n_sequence_fields = 9
    n_unnamed_fields = 0

    tm_year, tm_mon, tm_mday, tm_hour, tm_min, tm_sec, tm_wday, tm_yday, tm_isdst = map(
        property, map(itemgetter, range(9))
    )
    tm_zone = property(lambda self: self._zone[0])
    tm_gmtoff = property(lambda self: self._zone[1])

    def __new__(cls, sequence: Iterable) -> Self:
        try:
            fields = tuple(sequence)
        except TypeError:
            raise TypeError("constructor requires a sequence") from None
        if not 9 <= len(fields) <= 11:
            bound = "least 9" if len(fields) < 9 else "most 11"
            raise TypeError(
                f"time.struct_time() takes an at {bound}-sequence ({len(fields)}-sequence given)"
            )
        self = tuple.__new__(cls, fields[:9])
        self._zone = (*fields[9:], None, None)[:2]
        return self

    def __repr__(self) -> str:
        parts = [f"{name}={value!r}" for name, value in zip(self.__match_args__, self)]
        return f"time.struct_time({', '.join(parts)})"

    def __reduce__(self) -> tuple:
        return struct_time, ((*self, *self._zone),)


def _check_fields(function: str, fields: tuple) -> None:
    if not isinstance(fields, tuple):
        raise TypeError("Tuple or struct_time argument required")
    if len(fields) != 9:
        raise TypeError(f"{function}(): illegal time tuple argument")


def _gmtime(seconds: float | None, /) -> struct_time:
    return struct_time(fields_at(seconds, "GMT"))


def _localtime(seconds: float | None, /) -> struct_time:
    return struct_time(fields_at(seconds, "UTC"))


def mktime(fields: tuple, /) -> float:
    _check_fields("mktime", fields)
    saving = 3600 if index(fields[8]) > 0 else 0
    return float(seconds_of(*fields[:6]) - saving)


def _format(function: str, format: str, fields: tuple) -> str:
    if fields is MISSING:
        fields = localtime()
    _check_fields(function, fields)
    name, offset = fields._zone if isinstance(fields, struct_time) else (None, None)
    if index(fields[8]) < 0:
        return format_fields(format, *fields[:8], name, None)
    return format_fields(format, *fields[:8], name or "UTC", offset or 0)


def strftime(format: str, fields: tuple = MISSING, /) -> str:
    if not isinstance(format, str):
        raise TypeError(f"strftime() argument 1 must be str, not {type(format).__name__}")
    return _format("strftime", format, fields)


def asctime(fields: tuple = MISSING, /) -> str:
    return _format("asctime", "%c", fields)


def ctime(seconds: float | None = None, /) -> str:
    return asctime(localtime(seconds))


def strptime(string: str, format: str = "%a %b %d %H:%M:%S %Y", /) -> struct_time:
    for position, argument in enumerate((string, format)):
        if not isinstance(argument, str):
            raise TypeError(f"strptime() argument {position} must be str, not {type(argument)}")
    return struct_time(parse_fields(string, format))
