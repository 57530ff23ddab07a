print([text.center(width, "·") for text in ("a", "ab") for width in (1, 4, 5)])
print(repr("é".ljust(3)), "é".rjust(3, "*"), b"a".center(3, b"-"))
print("42".zfill(5), "-42".zfill(5), "+".zfill(3), "é".zfill(2), b"7".zfill(3))
print(repr("é\tb\n\tc".expandtabs(4)), repr("a\tb".expandtabs(0)), b"a\tb".expandtabs())

for attempt in (
    lambda: "a".center(3, "ab"),
    lambda: "a".ljust(3, 0),
    lambda: b"a".rjust(3, "x"),
    lambda: b"a".rjust(3, b"xy"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
