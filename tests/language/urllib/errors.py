from urllib import parse

for attempt in (
    lambda: parse.urlsplit("//[a"),
    lambda: parse.urlsplit("//[a]"),
    lambda: parse.urlsplit("//[1.1.1.1]"),
    lambda: parse.urlsplit("//a\u2100"),
    lambda: parse.urlsplit("//a:x").port,
    lambda: parse.urlsplit("//a:65536").port,
    lambda: parse.urljoin("a", b"b"),
    lambda: parse.quote(1),
    lambda: parse.urlencode("a"),
    lambda: parse.parse_qs("a", strict_parsing=True),
    lambda: parse.parse_qs("a&b", max_num_fields=1),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
