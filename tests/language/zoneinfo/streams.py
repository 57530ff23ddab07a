import struct
from datetime import datetime
from io import BytesIO
from zoneinfo import ZoneInfo


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def zone_with_rule(rule):
    block = b"TZif2" + bytes(15) + struct.pack(">6l", 0, 0, 0, 0, 1, 4) + bytes(6) + b"LMT\0"
    return ZoneInfo.from_file(BytesIO(block * 2 + b"\n" + rule + b"\n"), key="made up")


for rule in (b"<+03>-3", b"AAA5BBB,M3.2.0,M11.1.0", b"AAA-10:30BBB-11,J280/1:30,J95"):
    zone = zone_with_rule(rule)
    print([f"{datetime(2024, month, 15, tzinfo=zone):%z %Z}" for month in (1, 7, 12)])
show(
    lambda: ZoneInfo.from_file(BytesIO(b"not a zone")),
)
