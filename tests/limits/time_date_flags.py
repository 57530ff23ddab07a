# expect: time|memory
# A directive with 30 million flags.
import datetime
spec = '%' + '0' * 30_000_000 + 'd'
while True:
    datetime.date(2026, 1, 1).strftime(spec)
    datetime.datetime.strptime('1', spec)
