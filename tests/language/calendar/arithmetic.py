import calendar


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


sundays = calendar.Calendar(calendar.SUNDAY)
show(
    lambda: (calendar.isleap(1900), calendar.leapdays(1900, 2001), calendar.weekday(-5, 1, 1)),
    lambda: (calendar.monthrange(2024, 2), calendar.MARCH, str(calendar.MARCH), calendar.Day(2).name),
    lambda: (list(calendar.day_abbr), calendar.month_name[1:3], len(calendar.month_abbr)),
    lambda: calendar.timegm((2024, 3, 5, 6, 7, 8)),
    lambda: calendar.monthcalendar(2021, 2),
    lambda: list(sundays.itermonthdays4(2024, 1))[::6],
    lambda: sundays.monthdatescalendar(2024, 12)[-1],
    lambda: sundays.yeardays2calendar(2024, 5)[2][1][0],
    lambda: (calendar.setfirstweekday(6), calendar.firstweekday(), calendar.weekheader(3)),
    lambda: calendar.monthrange(2024, 13),
    lambda: calendar.setfirstweekday(7),
)
