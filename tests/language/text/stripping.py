print(repr(" \t\xa0a b\n".strip()), repr("  a ".lstrip()), repr("  a ".rstrip()))
print("éxaéx".strip("xé"), "xxax".lstrip("x"), "xxax".rstrip("x"), repr("xx".strip("x")))
print(b"\xa0 a\x1f ".strip(), bytearray(b"--a").strip(b"-"))

for attempt in (
    lambda: "a".lstrip(1),
    lambda: b"a".strip("a"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
