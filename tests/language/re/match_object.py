import re

found = re.compile(r"(?P<key>\w+)=(?P<value>\d+)?(;)?").search("é size=; x", 1)
print(found, bool(found), found.re, found.string, found.pos, found.endpos)
print(found.group(), found.group(1, "value", 3), found["key"], found[True])
print(found.groups(), found.groups("-"), found.groupdict(), found.groupdict(default=0))
print(found.start(), found.end("key"), found.span(2), found.regs)
print(found.lastindex, found.lastgroup, re.match("(?P<outer>(a))", "a").lastgroup)
print(found.expand(r"\g<value>|\1\n"), re.match("a*", "a" * 80), re.Match[str])
for group in (4, -1, "other", 1.0, 2**80):
    try:
        found.group(group)
    except IndexError as error:
        print(error)
try:
    list(found)
except TypeError as error:
    print(error)
