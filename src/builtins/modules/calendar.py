"""Months and years laid out in weeks, in the proleptic Gregorian calendar and in English."""

import datetime
from enum import IntEnum
from itertools import batched

from _core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

__all__ = [
    "APRIL",
    "AUGUST",
    "DECEMBER",
    "FEBRUARY",
    "FRIDAY",
    "JANUARY",
    "JULY",
    "JUNE",
    "MARCH",
    "MAY",
    "MONDAY",
    "NOVEMBER",
    "OCTOBER",
    "SATURDAY",
    "SEPTEMBER",
    "SUNDAY",
    "THURSDAY",
    "TUESDAY",
    "WEDNESDAY",
    "Calendar",
    "Day",
    "HTMLCalendar",
    "IllegalMonthError",
    "IllegalWeekdayError",
    "Month",
    "TextCalendar",
    "calendar",
    "day_abbr",
    "day_name",
    "firstweekday",
    "isleap",
    "leapdays",
    "mdays",
    "month",
    "month_abbr",
    "month_name",
    "monthcalendar",
    "monthrange",
    "prcal",
    "prmonth",
    "setfirstweekday",
    "timegm",
    "weekday",
    "weekheader",
]


class IllegalMonthError(ValueError, IndexError):
    def __init__(self, month: int) -> None:
        self.month = month

    def __str__(self) -> str:
        return f"bad month number {self.month!r}; must be 1-12"


class IllegalWeekdayError(ValueError):
    def __init__(self, weekday: int) -> None:
        self.weekday = weekday

    def __str__(self) -> str:
        return f"bad weekday number {self.weekday!r}; must be 0 (Monday) to 6 (Sunday)"


class _Constant(IntEnum):
    def __repr__(self) -> str:
        return f"calendar.{self.name}"


class Month(_Constant):
    JANUARY = 1
    FEBRUARY = 2
    MARCH = 3
    APRIL = 4
    MAY = 5
    JUNE = 6
    JULY = 7
    AUGUST = 8
    SEPTEMBER = 9
    OCTOBER = 10
    NOVEMBER = 11
    DECEMBER = 12


class Day(_Constant):
    MONDAY = 0
    TUESDAY = 1
    WEDNESDAY = 2
    THURSDAY = 3
    FRIDAY = 4
    SATURDAY = 5
    SUNDAY = 6


JANUARY, FEBRUARY, MARCH, APRIL, MAY, JUNE = list(Month)[:6]
JULY, AUGUST, SEPTEMBER, OCTOBER, NOVEMBER, DECEMBER = list(Month)[6:]
MONDAY, TUESDAY, WEDNESDAY, THURSDAY, FRIDAY, SATURDAY, SUNDAY = _DAYS = tuple(Day)

mdays = [0, 31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31]


class _Names:
    """A sequence of names that cannot be changed."""

    def __init__(self, names: list[str]) -> None:
        self._names = names

    def __len__(self) -> int:
        return len(self._names)

    def __getitem__(self, index: int | slice) -> str | list[str]:
        return self._names[index]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)


day_name = _Names([day.name.title() for day in Day])
day_abbr = _Names([name[:3] for name in day_name])
month_name = _Names(["", *[member.name.title() for member in Month]])
month_abbr = _Names([name[:3] for name in month_name])


def isleap(year: int) -> bool:
    return year % 4 == 0 and (year % 100 != 0 or year % 400 == 0)


def _leap_years_before(year: int) -> int:
    return (year - 1) // 4 - (year - 1) // 100 + (year - 1) // 400


def leapdays(y1: int, y2: int) -> int:
    """How many leap years there are from `y1` up to but not including `y2`."""
    return _leap_years_before(y2) - _leap_years_before(y1)


def weekday(year: int, month: int, day: int) -> Day:
    """Works for any year, since the calendar repeats after 400 of them."""
    if not datetime.MINYEAR <= year <= datetime.MAXYEAR:
        year = 400 + year % 400
    return _DAYS[datetime.date(year, month, day).weekday()]


def _check_month(month: int) -> None:
    if not 1 <= month <= 12:
        raise IllegalMonthError(month)


def _month_length(year: int, month: int) -> int:
    return 29 if month == 2 and isleap(year) else mdays[month]


def monthrange(year: int, month: int) -> tuple[Day, int]:
    """The weekday that a month starts on, and its number of days."""
    _check_month(month)
    return weekday(year, month, 1), _month_length(year, month)


def timegm(tuple: tuple) -> int:
    """The timestamp of a time tuple in UTC."""
    year, month, day, hour, minute, second = tuple[:6]
    days = (datetime.date(year, month, 1) - datetime.date(1970, 1, 1)).days + day - 1
    return days * 86400 + hour * 3600 + minute * 60 + second


def _rows(items: Iterable, size: int) -> list[list]:
    return [list(row) for row in batched(items, size)]


class Calendar:
    """Lays months out in whole weeks that start on `firstweekday`."""

    def __init__(self, firstweekday: int = 0) -> None:
        self.firstweekday = firstweekday

    def getfirstweekday(self) -> int:
        return self._firstweekday % 7

    def setfirstweekday(self, firstweekday: int) -> None:
        self._firstweekday = firstweekday

    firstweekday = property(getfirstweekday, setfirstweekday)

    def iterweekdays(self) -> Iterator[int]:
        for column in range(7):
            yield (self.firstweekday + column) % 7

    def _day_numbers(self, year: int, month: int) -> tuple[range, int]:
        """The days of a month's weeks, numbered on past both of its ends, and its length."""
        start, length = monthrange(year, month)
        before = (start - self.firstweekday) % 7
        after = -(before + length) % 7
        return range(1 - before, length + after + 1), length

    def _with_weekdays(self, days: Iterable) -> Iterator[tuple]:
        for position, day in enumerate(days, self.firstweekday):
            yield day, position % 7

    def itermonthdays(self, year: int, month: int) -> Iterator[int]:
        """Day numbers, with 0 for the days of other months."""
        days, length = self._day_numbers(year, month)
        for day in days:
            yield day if 1 <= day <= length else 0

    def itermonthdays2(self, year: int, month: int) -> Iterator[tuple[int, ...]]:
        """(day number, weekday)"""
        return self._with_weekdays(self.itermonthdays(year, month))

    def itermonthdays3(self, year: int, month: int) -> Iterator[tuple[int, ...]]:
        """(year, month, day)"""
        days, length = self._day_numbers(year, month)
        earlier = (year, month - 1) if month > 1 else (year - 1, 12)
        later = (year, month + 1) if month < 12 else (year + 1, 1)
        for day in days:
            if day < 1:
                yield *earlier, day + _month_length(*earlier)
            elif day > length:
                yield *later, day - length
            else:
                yield year, month, day

    def itermonthdays4(self, year: int, month: int) -> Iterator[tuple[int, ...]]:
        """(year, month, day, weekday)"""
        for parts, day_of_week in self._with_weekdays(self.itermonthdays3(year, month)):
            yield *parts, day_of_week

    def itermonthdates(self, year: int, month: int) -> Iterator[datetime.date]:
        for parts in self.itermonthdays3(year, month):
            yield datetime.date(*parts)

    def monthdayscalendar(self, year: int, month: int) -> list[list]:
        return _rows(self.itermonthdays(year, month), 7)

    def monthdays2calendar(self, year: int, month: int) -> list[list]:
        return _rows(self.itermonthdays2(year, month), 7)

    def monthdatescalendar(self, year: int, month: int) -> list[list]:
        return _rows(self.itermonthdates(year, month), 7)

    def yeardayscalendar(self, year: int, width: int = 3) -> list[list]:
        return _rows([self.monthdayscalendar(year, member) for member in Month], width)

    def yeardays2calendar(self, year: int, width: int = 3) -> list[list]:
        return _rows([self.monthdays2calendar(year, member) for member in Month], width)

    def yeardatescalendar(self, year: int, width: int = 3) -> list[list]:
        return _rows([self.monthdatescalendar(year, member) for member in Month], width)


def _month_title(year: int, month: int, with_year: bool) -> str:
    _check_month(month)
    return f"{month_name[month]} {year}" if with_year else month_name[month]


def _spaced(lines: list[str], spacing: int) -> str:
    return "".join([line.rstrip() + "\n" * max(spacing, 1) for line in lines])


class TextCalendar(Calendar):
    """Plain text. A day is `w` columns wide and a week `l` lines high."""

    def formatday(self, day: int, weekday: int, width: int) -> str:
        return (f"{day:2}" if day else "").center(width)

    def formatweek(self, theweek: list, width: int) -> str:
        return " ".join([self.formatday(day, weekday, width) for day, weekday in theweek])

    def formatweekday(self, day: int, width: int) -> str:
        return (day_name if width >= 9 else day_abbr)[day][:width].center(width)

    def formatweekheader(self, width: int) -> str:
        return " ".join([self.formatweekday(day, width) for day in self.iterweekdays()])

    def formatmonthname(
        self, theyear: int, themonth: int, width: int, withyear: bool = True
    ) -> str:
        return _month_title(theyear, themonth, withyear).center(width)

    def _month_lines(self, year: int, month: int, width: int, with_year: bool) -> list[str]:
        return [
            self.formatmonthname(year, month, 7 * width + 6, with_year),
            self.formatweekheader(width),
            *[self.formatweek(week, width) for week in self.monthdays2calendar(year, month)],
        ]

    def formatmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> str:
        return _spaced(self._month_lines(theyear, themonth, max(w, 2), True), l)

    def formatyear(self, theyear: int, w: int = 2, l: int = 1, c: int = 6, m: int = 3) -> str:
        """`m` months side by side, `c` columns apart."""
        day_width = max(w, 2)
        month_width = 7 * day_width + 6
        gap = " " * max(c, 2)
        lines = [str(theyear).center((month_width + len(gap)) * m - len(gap))]
        for months in batched(range(1, 13), m):
            blocks = [self._month_lines(theyear, month, day_width, False) for month in months]
            lines.append("")
            for row in range(max(map(len, blocks))):
                cells = [block[row] if row < len(block) else "" for block in blocks]
                lines.append(gap.join([cell.center(month_width) for cell in cells]))
        return _spaced(lines, l)

    def prweek(self, theweek: list, width: int) -> None:
        print(self.formatweek(theweek, width), end="")

    def prmonth(self, theyear: int, themonth: int, w: int = 0, l: int = 0) -> None:
        print(self.formatmonth(theyear, themonth, w, l), end="")

    def pryear(self, theyear: int, w: int = 0, l: int = 0, c: int = 6, m: int = 3) -> None:
        print(self.formatyear(theyear, w, l, c, m), end="")


def _table(css_class: str, body: str) -> str:
    return f'<table border="0" cellpadding="0" cellspacing="0" class="{css_class}">\n{body}</table>'


def _heading(columns: int, css_class: str, text: object) -> str:
    return f'<tr><th colspan="{columns}" class="{css_class}">{text}</th></tr>'


class HTMLCalendar(Calendar):
    """HTML tables, styled by the classes that the `cssclass` attributes name."""

    cssclasses = cssclasses_weekday_head = [name.lower() for name in day_abbr]  # noqa: RUF012
    cssclass_noday = "noday"
    cssclass_month = cssclass_month_head = "month"
    cssclass_year = cssclass_year_head = "year"

    def formatday(self, day: int, weekday: int) -> str:
        if not day:
            return f'<td class="{self.cssclass_noday}">&nbsp;</td>'
        return f'<td class="{self.cssclasses[weekday]}">{day}</td>'

    def formatweek(self, theweek: list) -> str:
        return f"<tr>{''.join([self.formatday(day, weekday) for day, weekday in theweek])}</tr>"

    def formatweekday(self, day: int) -> str:
        return f'<th class="{self.cssclasses_weekday_head[day]}">{day_abbr[day]}</th>'

    def formatweekheader(self) -> str:
        return f"<tr>{''.join([self.formatweekday(day) for day in self.iterweekdays()])}</tr>"

    def formatmonthname(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        return _heading(7, self.cssclass_month_head, _month_title(theyear, themonth, withyear))

    def formatmonth(self, theyear: int, themonth: int, withyear: bool = True) -> str:
        rows = [
            self.formatmonthname(theyear, themonth, withyear=withyear),
            self.formatweekheader(),
            *[self.formatweek(week) for week in self.monthdays2calendar(theyear, themonth)],
        ]
        return _table(self.cssclass_month, _spaced(rows, 1)) + "\n"

    def formatyear(self, theyear: int, width: int = 3) -> str:
        width = max(width, 1)
        body = _heading(width, self.cssclass_year_head, theyear)
        for months in batched(range(1, 13), width):
            cells = [f"<td>{self.formatmonth(theyear, month, False)}</td>" for month in months]
            body += f"<tr>{''.join(cells)}</tr>"
        return _table(self.cssclass_year, body)

    def formatyearpage(
        self,
        theyear: int,
        width: int = 3,
        css: str | None = "calendar.css",
        encoding: str | None = None,
    ) -> bytes:
        encoding = encoding or "utf-8"
        stylesheet = f'<link rel="stylesheet" type="text/css" href="{css}" />\n'
        page = (
            f'<?xml version="1.0" encoding="{encoding}"?>\n'
            '<!DOCTYPE html PUBLIC "-//W3C//DTD XHTML 1.0 Strict//EN" '
            '"http://www.w3.org/TR/xhtml1/DTD/xhtml1-strict.dtd">\n'
            "<html>\n<head>\n"
            f'<meta http-equiv="Content-Type" content="text/html; charset={encoding}" />\n'
            f"{'' if css is None else stylesheet}<title>Calendar for {theyear}</title>\n"
            f"</head>\n<body>\n{self.formatyear(theyear, width)}</body>\n</html>\n"
        )
        return page.encode(encoding, "xmlcharrefreplace")


def firstweekday() -> int:
    """The day that weeks start on, for the functions of this module."""
    return state(Calendar).get("firstweekday", 0)


def setfirstweekday(firstweekday: int) -> None:
    if not MONDAY <= firstweekday <= SUNDAY:
        raise IllegalWeekdayError(firstweekday)
    state(Calendar)["firstweekday"] = firstweekday % 7


def _with_shared_calendar(method: Callable) -> Callable:
    def function(*arguments: object, **keywords: object) -> object:
        return method(TextCalendar(firstweekday()), *arguments, **keywords)

    function.__name__ = function.__qualname__ = method.__name__
    return function


monthcalendar = _with_shared_calendar(TextCalendar.monthdayscalendar)
weekheader = _with_shared_calendar(TextCalendar.formatweekheader)
month = _with_shared_calendar(TextCalendar.formatmonth)
prmonth = _with_shared_calendar(TextCalendar.prmonth)
calendar = _with_shared_calendar(TextCalendar.formatyear)
prcal = _with_shared_calendar(TextCalendar.pryear)
