text = "aé€😀"
for name in ("UTF8", "utf-8-sig", "utf_16", "utf-16be", "utf-32", "unicode_escape"):
    data = text.encode(name)
    print(data, data.decode(name) == text)
print("é€".encode("cp1252"), b"\xe9".decode("latin-1"), "мир".encode("koi8-r"))
print(b"\xfe\xff\x00a".decode("utf-16"), rb"\N{BULLET}\101\x41\n".decode("unicode-escape"))
for errors in ("ignore", "replace", "backslashreplace", "xmlcharrefreplace", "namereplace"):
    print(text.encode("ascii", errors))
for errors in ("ignore", "replace", "backslashreplace", "surrogateescape"):
    print(ascii(b"a\xff\xe2\x82b\xf0\x9f".decode("utf-8", errors)))
print("\udcff".encode("utf-8", "surrogateescape"), "\ud800".encode("utf-8", "surrogatepass"))
try:
    text.encode("latin-1")
except UnicodeEncodeError as error:
    print(error.encoding, error.object, error.start, error.end, error.reason)

for attempt in (
    lambda: text.encode("ascii"),
    lambda: text.encode("cp1252"),
    lambda: "\ud800".encode(),
    lambda: b"a\xff".decode(),
    lambda: b"\xe2\x82".decode(),
    lambda: b"a".decode("utf-16"),
    lambda: text.encode("klingon"),
    lambda: text.encode("ascii", "shrug"),
    lambda: text.encode("rot13"),
    lambda: text.encode(None),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
