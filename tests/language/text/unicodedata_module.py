import unicodedata

for char in "é٣½(각丁\u0301":
    print(unicodedata.name(char), unicodedata.category(char), unicodedata.bidirectional(char))
    print(unicodedata.decimal(char, None), unicodedata.numeric(char, None), end=" ")
    print(unicodedata.combining(char), unicodedata.mirrored(char), end=" ")
    print(unicodedata.east_asian_width(char), repr(unicodedata.decomposition(char)))
for form in ("NFC", "NFD", "NFKC", "NFKD"):
    print(ascii(unicodedata.normalize(form, "ﬁé\u1e9b\u0323")), unicodedata.is_normalized(form, "é"))
print(unicodedata.lookup("snowman"), unicodedata.digit("²"), unicodedata.unidata_version)

for attempt in (
    lambda: unicodedata.name("\0"),
    lambda: unicodedata.lookup("no such thing"),
    lambda: unicodedata.digit("a"),
    lambda: unicodedata.category("ab"),
    lambda: unicodedata.category(1),
    lambda: unicodedata.normalize("NFX", "a"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
