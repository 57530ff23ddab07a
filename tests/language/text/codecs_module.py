import codecs

print(codecs.encode("Hello", "rot13"), codecs.decode(b"\xe9", "latin1"), codecs.lookup("U8").name)
print(codecs.decode("a\\u00e9", "unicode_escape"), codecs.escape_decode(b"\\x41\\n"), codecs.BOM_UTF8)
for name in ("utf-8", "utf-8-sig", "utf-16", "utf-32-be"):
    data = b"".join(codecs.iterencode(["a€", "😀"], name))
    print(data, list(codecs.iterdecode([bytes([byte]) for byte in data], name)))
codecs.register_error("count", lambda error: (f"<{error.end - error.start}>", error.end))
print("aéébé".encode("ascii", "count"), b"a\xffb\xe2\x82".decode("utf-8", "count"))
print(codecs.getencoder("ascii")("ab"), codecs.getdecoder("utf-8")(b"\xc3\xa9"))

for attempt in (
    lambda: codecs.lookup("klingon"),
    lambda: codecs.lookup_error("shrug"),
    lambda: codecs.decode("text", "utf-8"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
