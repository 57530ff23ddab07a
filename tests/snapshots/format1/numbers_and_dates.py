import decimal
import random
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from fractions import Fraction
from zoneinfo import ZoneInfo


class Asking(tzinfo):
    def utcoffset(self, moment):
        return timedelta(hours=1)

    def dst(self, moment):
        return None

    def tzname(self, moment):
        return pause("asked")


def amounts():
    yield 0.1
    yield len(datetime(2026, 1, 2, tzinfo=Asking()).strftime("%z %Z"))
    yield 0.2


random.seed(7)
random.gauss()
decimal.getcontext().prec = 6
decimal.getcontext().rounding = decimal.ROUND_UP
rounding = decimal.ROUND_UP
values = [decimal.Decimal("-1.50"), Fraction(1, 3), date(2026, 2, 28), time(9, fold=1), timedelta(-1, 5)]
moment = datetime(2026, 3, 29, 1, 30, tzinfo=ZoneInfo("Europe/Paris"))
zones = [UTC, timezone(timedelta(hours=-5), "East")]
print(sum(amounts()), random.gauss(), random.random())
print(values, values[0] / 7, rounding is decimal.ROUND_UP, zones[0] is UTC)
print(moment + timedelta(hours=2), moment.replace(year=2050, month=7).tzname(), moment.astimezone(zones[1]))
