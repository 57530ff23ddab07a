from datetime import UTC, date, datetime, time, timedelta, timezone


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


moment = datetime(2024, 3, 5, 6, 7, 8, 9000)
east = timezone(timedelta(hours=5, minutes=30))
aware = moment.replace(tzinfo=east)
show(
    lambda: (moment, str(moment), moment.date(), moment.time(), aware.timetz(), datetime.max),
    lambda: [aware.isoformat(" ", spec) for spec in ("hours", "minutes", "seconds", "milliseconds")],
    lambda: (moment.timestamp(), aware.timestamp(), aware.utctimetuple(), aware.astimezone(UTC)),
    lambda: (moment.astimezone(), aware.utcoffset(), aware.dst(), aware.tzname(), moment.utcoffset()),
    lambda: (datetime.fromtimestamp(-1.5), datetime.fromtimestamp(1700000000.0000005, east)),
    lambda: (moment + timedelta(hours=20), moment - datetime.min, aware - moment.replace(tzinfo=UTC)),
    lambda: (aware == aware.astimezone(UTC), hash(aware) == hash(aware.astimezone(UTC)), aware == moment),
    lambda: (datetime.combine(date.min, time(1, tzinfo=UTC)), datetime.fromordinal(5)),
    lambda: (datetime(1, 1, 1, fold=1, tzinfo=UTC), time(1, fold=1, tzinfo=UTC), str(time.max)),
    lambda: (time(6, tzinfo=east) == time(0, 30, tzinfo=UTC), time(1).replace(second=2), bool(time())),
    lambda: (east, str(east), timezone(timedelta(0)) is UTC, timezone(timedelta(0), "Z"), timezone.min),
    lambda: (datetime.now().tzinfo, datetime.now(UTC).tzinfo, type(datetime.today()), type(date.today())),  # noqa: DTZ002
    lambda: moment < aware,
    lambda: moment - aware,
    lambda: time() < time(tzinfo=UTC),
    lambda: time(24),
    lambda: time(fold=2),
    lambda: time(tzinfo=1),
    lambda: moment.isoformat("ab"),
    lambda: moment.isoformat(timespec="days"),
    lambda: datetime.fromtimestamp(1e12),
    lambda: datetime.fromtimestamp(1e30),
    lambda: datetime.fromtimestamp("1"),
    lambda: timezone(timedelta(1)),
    lambda: timezone(1),
    lambda: UTC.utcoffset(1),
    lambda: UTC.fromutc(moment),
)
