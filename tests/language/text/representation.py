# ruff: noqa: UP018
for text in ("it's", 'say "hi"', "'\"", "a\\b\n\t\r\0\x7f", "é\xa0\u200b😀\U000e0001\ud800"):
    print(repr(text), ascii(text))
print(b"it's\x00\xff", b"'\"", bytearray(b"it's"), ascii(["é"]))
print(chr(233), ord("😀"), ord(b"a"), str(b"a"), repr(str()), str(b"\xc3\xa9", "utf-8"))

for attempt in (
    lambda: chr(0x110000),
    lambda: ord("ab"),
    lambda: ord(1),
    lambda: str("a", "utf-8"),
    lambda: str(1, errors="strict"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
