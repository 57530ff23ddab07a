import re

pattern = re.compile(r"(?i)(?P<a>a)(b)?", re.MULTILINE)
print(pattern, pattern.pattern, pattern.flags, pattern.groups, pattern.groupindex)
print(pattern == re.compile(pattern.pattern, re.MULTILINE | re.IGNORECASE), pattern == "a")
print(len({re.compile("a"), re.compile("a"), re.compile(b"a")}), re.compile(pattern) is pattern)
print(pattern.match("xab", 1), pattern.match("xab", pos=1, endpos=2), pattern.match("xab"))
print(pattern.fullmatch("ab"), pattern.fullmatch("abc"), re.fullmatch("a|ab", "ab"))
print(pattern.findall("a ab A", -5, 99), re.compile("^b").search("ab", 1), pattern.search("a", 1, 0))
scanner = re.compile(r"\d").scanner("12a3")
print([found[0] for found in iter(scanner.match, None)])
re.purge()
print(pattern.search("cab"), isinstance(pattern, re.Pattern))
for attempt in (
    lambda: re.compile(pattern, re.DOTALL),
    lambda: pattern.match(None),
    lambda: pattern.match(b"a"),
    lambda: re.match(b"a", "a"),
):
    try:
        attempt()
    except (TypeError, ValueError) as error:
        print(type(error).__name__, error)
