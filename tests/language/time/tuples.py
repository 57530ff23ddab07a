import time


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


fields = time.gmtime(1700000000.9)
show(
    lambda: (fields, fields.tm_zone, fields.tm_gmtoff, fields[:3], fields.tm_yday, time.localtime(-1)),
    lambda: (time.mktime(fields), time.mktime((2024, 14, 35, 0, 0, 0, 0, 0, -1))),
    lambda: (time.asctime(fields), time.ctime(0), time.strftime("%F %T %z %Z %f", fields)),
    lambda: time.strftime("%j %z %Z", (2024, 0, 0, 0, 0, 0, 0, 0, 0)),
    lambda: (time.strptime("Tue Mar  5 06:07:61 2024"), time.strptime("+0100", "%z").tm_gmtoff),
    lambda: time.struct_time(range(11)).tm_gmtoff,
    lambda: time.struct_time((1, 2)),
    lambda: time.strftime("%Y", (2024, 13, 1, 0, 0, 0, 0, 1, 0)),
    lambda: time.mktime((1, 2)),
    lambda: time.mktime([]),
    lambda: time.gmtime(float("nan")),
    lambda: (time.timezone, time.tzname),
)
