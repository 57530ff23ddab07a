"""The parts of the datetime module that call a guest's tzinfo or subclass."""

from _datetime import with_answer
from datetime import date, datetime, time, timedelta
from operator import itemgetter

TYPE_CHECKING = False
if TYPE_CHECKING:
    from datetime import tzinfo
    from typing import Self

_UTC_OFFSET, _OTHER_FOLD_OFFSET, _DST, _NAME = range(4)

_DATE_FIELDS = (date.year, date.month, date.day)
_CLOCK_NAMES = ("hour", "minute", "second", "microsecond", "tzinfo")
# What each constructor takes, with subclasses before their bases.
_FIELDS = {
    datetime: (*_DATE_FIELDS, *[getattr(datetime, name) for name in _CLOCK_NAMES]),
    date: _DATE_FIELDS,
    time: tuple([getattr(time, name) for name in _CLOCK_NAMES]),
    timedelta: (timedelta.days, timedelta.seconds, timedelta.microseconds),
}


def consult(argument: object, request: tuple[datetime | time, int]) -> object:
    """Puts a question to the zone of a time or datetime, for a builtin that is then called again."""
    moment, question = request
    zone = moment.tzinfo
    if not isinstance(moment, datetime):
        moment = None
    elif question == _OTHER_FOLD_OFFSET:
        moment = datetime.replace(moment, fold=1 - moment.fold)
    method = zone.tzname if question == _NAME else zone.dst if question == _DST else zone.utcoffset
    return with_answer(argument, question, method(moment))


def localize(cls: type, utc: datetime) -> datetime:
    if cls is not datetime:
        utc = cls(*[field.__get__(utc) for field in _FIELDS[datetime]])
    return utc.tzinfo.fromutc(utc)


def convert_from_utc(zone: tzinfo, moment: datetime) -> datetime:
    """tzinfo.fromutc, which suits any zone whose standard offset never changes."""
    if not isinstance(moment, datetime):
        raise TypeError("fromutc: argument must be a datetime")
    if moment.tzinfo is not zone:
        raise ValueError("fromutc: dt.tzinfo is not self")
    offset = moment.utcoffset()
    if offset is None:
        raise ValueError("fromutc: non-None utcoffset() result required")
    saving = moment.dst()
    if saving is None:
        raise ValueError("fromutc: non-None dst() result required")
    standard = moment + (offset - saving)
    saving = standard.dst()
    if saving is None:
        raise ValueError("fromutc: tz.dst() gave inconsistent results; cannot convert")
    return standard + saving


def call_strftime(moment: date | time, spec: str) -> str:
    return moment.strftime(spec)


def surround_repr(before: str, zone: tzinfo, after: str) -> str:
    return f"{before}{zone!r}{after}"


def _base_of(value: date | time | timedelta) -> type:
    return next(base for base in _FIELDS if isinstance(value, base))


def replace(moment: date | time, changes: dict | None) -> date | time:
    return _base_of(moment).replace(moment, **(changes or {}))


def _rebuild(
    base: type, cls: type, fold: int, *fields: int | tzinfo | None
) -> date | time | timedelta:
    return base.__new__(cls, *fields, fold=1) if fold else base.__new__(cls, *fields)


def reduce(value: date | time | timedelta) -> tuple:
    base = _base_of(value)
    fields = [field.__get__(value) for field in _FIELDS[base]]
    return _rebuild, (base, type(value), getattr(value, "fold", 0), *fields)


def reduce_zone(zone: tzinfo) -> tuple:
    arguments = zone.__getinitargs__() if hasattr(zone, "__getinitargs__") else ()
    return type(zone), arguments, getattr(zone, "__dict__", None) or None


class IsoCalendarDate(tuple):
    __module__ = "datetime"
    __slots__ = ()

    year = property(itemgetter(0))
    week = property(itemgetter(1))
    weekday = property(itemgetter(2))

    def __new__(cls, year: int, week: int, weekday: int) -> Self:
        return tuple.__new__(cls, (year, week, weekday))

    def __repr__(self) -> str:
        return f"datetime.IsoCalendarDate(year={self[0]}, week={self[1]}, weekday={self[2]})"

    def __reduce__(self) -> tuple:
        return tuple, (tuple(self),)
