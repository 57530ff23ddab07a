text = "é"
for word in "a bb ccc".split():
    text += f"{word!r:>6}{len(text):.1f}"
data = bytearray(text.upper().encode("utf-16"))
data[2:6] = b""
print(text.replace("b", "ß")[::-2], "%s %x" % (data[:4], 7**40), divmod(10**45, 3**40))
