from datetime import MAXYEAR, date, datetime, timedelta


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


day = date(2024, 2, 29)
show(
    lambda: (day, str(day), day.ctime(), day.weekday(), day.isoweekday(), day.toordinal(), MAXYEAR),
    lambda: (day.isocalendar(), date(2021, 1, 3).isocalendar().year, date(2024, 12, 30).isocalendar()[1]),
    lambda: day.timetuple(),
    lambda: (day + timedelta(366), timedelta(hours=47) + day, day - timedelta(hours=1), day - date.min),
    lambda: (date.fromordinal(1), date.fromisocalendar(2020, 53, 7), date.fromtimestamp(86399.9), date.max),
    lambda: (day < date.max, day == date(2024, 2, 29), day == datetime(2024, 2, 29), len({day, day.replace()})),
    lambda: f"{day} {day:%d %b}",
    lambda: day.replace(year=2023),
    lambda: day.replace(year=None),
    lambda: day < datetime(2024, 1, 1),
    lambda: day - datetime(2024, 1, 1),
    lambda: date.max + timedelta(1),
    lambda: day - timedelta.max,
    lambda: date(0, 1, 1),
    lambda: date(2024, 13, 1),
    lambda: date(2**40, 1, 1),
    lambda: date(2024.0, 1, 1),
    lambda: date.fromordinal(0),
    lambda: date.fromisocalendar(2021, 53, 1),
    lambda: date.fromisocalendar(2021, 5, 8),
)
