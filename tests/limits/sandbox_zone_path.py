# expect: ValueError
# A time zone's name climbs out of its folder.
import zoneinfo
zoneinfo.ZoneInfo('../../../etc/passwd')
