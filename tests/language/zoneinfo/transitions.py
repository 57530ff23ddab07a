from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

york = ZoneInfo("America/New_York")
for year, spring, autumn in ((2021, 14, 7), (2100, 14, 7)):
    for fold in (0, 1):
        for moment in (datetime(year, 3, spring, 2, 30), datetime(year, 11, autumn, 1, 30)):
            moment = moment.replace(tzinfo=york, fold=fold)
            print(moment, moment.tzname(), moment.dst(), moment == moment.astimezone(UTC))
    for hour in range(4, 8):
        print(repr(datetime(year, 11, autumn, hour, 30, tzinfo=UTC).astimezone(york)))
for key in ("Australia/Lord_Howe", "Asia/Kolkata", "Europe/London", "UTC"):
    zone = ZoneInfo(key)
    print([f"{datetime(year, 1, 1, tzinfo=zone):%z %Z}" for year in (1800, 1970, 2020)])
    print(zone, zone.utcoffset(None), time(tzinfo=zone).tzname())
print(datetime(2021, 3, 13, 12, tzinfo=york) + timedelta(1))
