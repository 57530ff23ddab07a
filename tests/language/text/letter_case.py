for text in ("hello wORLD's 2nd", "ǆ straße ﬁn", "ΟΔΟΣ ΟΔΟΣ' Σ", "İx"):
    print(text.upper(), text.lower(), text.title(), text.capitalize(), sep=" | ")
    print(text.swapcase(), text.casefold(), sep=" | ")
print(b"ab\xe9c D".title(), b"ab\xe9".upper(), bytearray(b"aB").swapcase())
