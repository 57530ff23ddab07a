from datetime import UTC, datetime, time, timedelta, tzinfo


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


HOUR = timedelta(hours=1)


class Summer(tzinfo):
    def __init__(self, hours):
        self.hours = hours

    def utcoffset(self, when):
        return self.hours * HOUR + self.dst(when)

    def dst(self, when):
        return HOUR if when and 4 <= when.month <= 9 else timedelta()

    def tzname(self, when):
        return "SUMMER" if self.dst(when) else "WINTER"

    def __repr__(self):
        return f"Summer({self.hours})"


class Says(tzinfo):
    def __init__(self, answer):
        self.answer = answer

    def utcoffset(self, when):
        return self.answer


july = datetime(2024, 7, 1, 12, tzinfo=Summer(1))
show(
    lambda: (july, str(july), july.strftime("%z %Z"), july.timetuple().tm_isdst, july.timestamp()),
    lambda: (july.astimezone(UTC), july.astimezone(Summer(3)), datetime.fromtimestamp(0, Summer(2))),
    lambda: (july == july.astimezone(Summer(3)), july - july.replace(tzinfo=Summer(2))),
    lambda: {july: "found"}[july.astimezone(UTC)],
    lambda: sorted([july, july.replace(tzinfo=Summer(5)), july.replace(tzinfo=UTC)]),
    lambda: time(1, tzinfo=Summer(2)).isoformat(),
    lambda: (str(july.replace(tzinfo=Says(HOUR))), str(july.replace(tzinfo=Says(None)))),
    lambda: july.replace(tzinfo=Says(1)).utcoffset(),
    lambda: july.replace(tzinfo=Says(24 * HOUR)).utcoffset(),
    lambda: july.replace(tzinfo=Says(HOUR)).dst(),
    lambda: july.astimezone(Says(None)),
)
