# ruff: noqa: PLW0133
for error in [
    UnicodeDecodeError("utf-8", b"a\xff", 1, 2, "bad"),
    UnicodeDecodeError("utf-8", b"a\xff", 0, 2, "bad"),
    UnicodeEncodeError("ascii", "aé", 1, 2, "big"),
    UnicodeEncodeError("ascii", "€😀", 1, 2, "big"),
    UnicodeTranslateError("€", 0, 1, "none"),
]:
    print(error, "|", error.encoding, error.object, error.start, error.end, error.reason)
try:
    UnicodeDecodeError("a")
except TypeError as error:
    print(error)
