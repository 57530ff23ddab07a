# ruff: noqa: SIM905
text = "  one two\u2003three\x1c four  "
print(text.split(), text.split(None, 1), text.rsplit(None, 1), text.split(maxsplit=0))
csv = "a,b,,c"
print(csv.split(","), csv.split(",", 2), csv.rsplit(",", 1), csv[:0].split(","), csv[:0].split())
print("aaa".rsplit("aa"), b"a\x1cb c".split(), bytearray(b"a-b").split(b"-"))
print("k=v=w".partition("="), "k=v=w".rpartition("="), "k".partition("="), "k".rpartition("="))
lines = "a\nb\r\nc\rd\ve\u2028f\n"
print(lines.splitlines(), lines.splitlines(True), lines.encode().splitlines())

for attempt in (
    lambda: csv.split(""),
    lambda: csv.split(1),
    lambda: csv.partition(""),
    lambda: csv.partition(None),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
