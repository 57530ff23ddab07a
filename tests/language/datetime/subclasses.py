import copy
from datetime import UTC, date, datetime, time, timedelta


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


class Day(date):
    def is_weekend(self):
        return self.weekday() >= 5


class Stamp(datetime):
    pass


class Span(timedelta):
    pass


stamp = Stamp(2024, 1, 1, fold=1, tzinfo=UTC)
show(
    lambda: (Day(2024, 1, 1) + timedelta(5), Day.fromisoformat("2024-01-06").is_weekend()),
    lambda: (Day(2024, 1, 1) == date(2024, 1, 1), date(2024, 1, 2) - Day(2024, 1, 1), f"{Day.min:%Y}"),
    lambda: (stamp.replace(hour=1), Stamp.fromtimestamp(0, UTC), type(Stamp.now()), f"{stamp:%H}"),
    lambda: (Span(1), Span(1) * 2, isinstance(stamp, date), issubclass(datetime, date)),
    lambda: (copy.deepcopy(stamp), copy.copy(stamp), copy.replace(date.min, day=2)),
    lambda: copy.deepcopy([date.max, time(1), timedelta(1), UTC]),
)
