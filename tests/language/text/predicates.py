names = ["alpha", "alnum", "ascii", "decimal", "digit", "numeric", "identifier"]
names += ["lower", "upper", "title", "space", "printable"]
for text in ("", "abc", "A1", "Ab Cd", "12", "²", "½", "_é", " \t", "ǅ"):
    print(repr(text), *[name for name in names if getattr(text, "is" + name)()])
print(b"\xe9".isalpha(), b"\x1c".isspace(), b"12".isdigit(), b"\x80".isascii())
