"""The datetime module."""

from datetime import UTC, timedelta, timezone
from zoneinfo import ZoneInfo

from hypothesis import given
from hypothesis import strategies as st
from samples import strung

FIELDS = [f"%{letter}" for letter in "aAbBdfGHIjmMpSuUVwWyYzZ%"]
COMPOSITES = ["%c", "%x", "%X"]
ZONES = [
    UTC,
    timezone(timedelta(hours=5, minutes=30)),
    timezone(-timedelta(hours=8), "PST"),
    ZoneInfo("America/New_York"),
    ZoneInfo("Australia/Lord_Howe"),
]

aware = st.datetimes(timezones=st.sampled_from(ZONES))
moments = st.datetimes() | aware
# No field comes twice, for which CPython's message describes its own regular expression.
layouts = st.sampled_from(COMPOSITES) | st.lists(
    st.sampled_from(FIELDS), max_size=5, unique=True
).map(" ".join)
durations = st.timedeltas() | st.timedeltas(timedelta(days=-999), timedelta(days=999))


@given(moments, moments, durations)
def test_arithmetic(same, a, b, span):
    same(
        *["a + span", "a - span", "a - b", "a < b", "a == b", "a.date() - b.date()"],
        *["a.date() + span", "a.date() < b", "a.replace(month=b.month)"],
        a=a,
        b=b,
        span=span,
    )


@given(durations, durations, st.integers(-99, 99) | st.floats(-1e6, 1e6))
def test_durations(same, a, b, factor):
    same(
        *["a + b", "a - b", "-a", "a * factor", "a / factor", "a // factor", "a / b"],
        *["divmod(a, b)", "str(a), a.total_seconds(), a < b"],
        "datetime.timedelta(hours=factor, milliseconds=factor)",
        a=a,
        b=b,
        factor=factor,
    )


@given(aware, st.sampled_from(ZONES), st.floats(-1e10, 1e10))
def test_zones(same, moment, zone, seconds):
    same(
        *["moment.astimezone(zone)", "moment.timestamp()", "moment.utctimetuple()"],
        "moment.utcoffset(), moment.dst(), moment.tzname()",
        "datetime.datetime.fromtimestamp(seconds, zone)",
        moment=moment,
        zone=zone,
        seconds=seconds,
    )


@given(moments, layouts)
def test_formatting_and_parsing_back(same, moment, layout):
    same(
        "str(moment), moment.ctime(), moment.isocalendar(), moment.timetuple()",
        "moment.isoformat(' ', 'milliseconds'), moment.timetz(), moment.toordinal()",
        f"moment.strftime({' '.join(FIELDS + COMPOSITES)!r})",
        "datetime.datetime.fromisoformat(moment.isoformat())",
        "datetime.datetime.strptime(moment.strftime(layout), layout)",
        "datetime.datetime.strptime(str(moment), '%Y-%m-%d %H:%M:%S')",
        moment=moment,
        layout=layout,
    )


@given(moments, st.integers(0, 32), st.integers(0, 3), strung([*"0139-:.+TWZ "], 2))
def test_damaged_iso_text(same, moment, at, dropped, inserted):
    whole = moment.isoformat()
    same(
        "datetime.datetime.fromisoformat(text)",
        "datetime.datetime.fromisoformat(text[:at])",
        "datetime.date.fromisoformat(text[:10])",
        "datetime.time.fromisoformat(text[11:])",
        text=whole[:at] + inserted + whole[at + dropped :],
        at=at,
    )


@given(
    st.sampled_from([0, 1, 1900, 2024, 10000]),
    st.lists(st.integers(-1, 32), min_size=2, max_size=5),
)
def test_fields_out_of_range(same, year, rest):
    same(
        "datetime.datetime(year, *rest)",
        "datetime.date.fromisocalendar(year, *rest[:2])",
        "datetime.time(*rest[:4])",
        year=year,
        rest=rest,
    )
