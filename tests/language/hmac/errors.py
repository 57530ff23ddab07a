import hmac

for attempt in (
    lambda: hmac.new("key", b"", "md5"),
    lambda: hmac.new(b"key"),
    lambda: hmac.new(b"key", "text", "md5"),
    lambda: hmac.compare_digest("a", b"a"),
    lambda: hmac.compare_digest(1, 2),
    lambda: hmac.compare_digest("é", "é"),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
