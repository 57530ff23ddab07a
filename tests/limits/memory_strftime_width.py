# expect: memory|ok|ValueError
# A field of a gigabyte.
import datetime
datetime.date(2026, 1, 1).strftime('%999999999Y' * 1000)
