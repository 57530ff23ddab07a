import re


def describe(match):
    return match and (match.regs, match.lastindex)


def check(data):
    fields = [*data.split(b"\0", 2), b"", b""]
    try:
        fields = [field.decode(errors="surrogatepass") for field in fields]
    except UnicodeDecodeError:
        pass
    source, subject, replacement = fields[0], fields[1] or fields[0], fields[2]
    # CPython takes deeper nesting.
    if data.count(b"(") > 90:
        return
    try:
        pattern = re.compile(source)
        print(ascii((pattern.flags, pattern.groups, dict(pattern.groupindex))))
        print(describe(pattern.fullmatch(subject)), describe(pattern.match(subject, 1)))
        print([describe(match) for match in pattern.finditer(subject)])
        print(ascii(pattern.subn(replacement, subject, 3)))
    except (re.PatternError, IndexError, OverflowError, ValueError) as error:
        # A condition on a group past the limit is reported before any other fault.
        print(type(error).__name__, "" if b"(?(" in data else ascii(str(error)))
