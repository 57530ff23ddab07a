class Two:
    def __index__(self):
        return 2


text = "añb€c😀"
print(len(text), text[1], text[-1], text[Two()], text[1:4], text[::-1], text[::2], text[4:0:-2])
print(list(text), list(reversed(text)), text[: Two()], "é" * Two(), 2 * b"ab", repr("a" * -1))
long = text * 100
print(long[401], long[590:], long.rfind("€"), long[::97])
print("a" < "b" < "é" < "\ud800" < "\ue000" < "😀", b"a" == bytearray(b"a"), b"\xff" > b"a")
print(b"abc"[1], b"abc"[::-1], list(b"ab"), b"a" + bytearray(b"b"), bytearray(b"a") + b"b")
print([type(iter(value)).__name__ for value in ("a", "é", b"", bytearray())])
key = "x"

for attempt in (
    lambda: text[6],
    lambda: text[key],
    lambda: text[2**70],
    lambda: b"a"[1],
    lambda: b"a"[key],
    lambda: text + 1,
    lambda: b"a" + key,
    lambda: text < b"a",
    lambda: text * 2**70,
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
