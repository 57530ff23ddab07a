import re

print(re.findall(rb"\w+|[\x80-\xff]", b"caf\xc3\xa9 1"), re.match(rb"(?i)\xe9", b"\xc9"))
print(re.sub(rb"(\d)", rb"<\1>", bytearray(b"a1")), re.sub(b".", lambda m: m[0] * 2, b"a\xff"))
data = bytearray(b"abcdef")
found = re.search(b"c(.)e", data)
del data[3:]
print(found.group(), found.group(1), found.span())
