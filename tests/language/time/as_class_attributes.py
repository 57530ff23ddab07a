import time


class Clock:
    nap = time.sleep
    in_utc = time.gmtime
    local = time.localtime


Clock().nap(0)
print(Clock().in_utc(0).tm_year, Clock().local(86400).tm_mday, time.sleep.__name__)
print(time.sleep)
