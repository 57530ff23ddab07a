print("aaaa".replace("aa", "é"), "aaaa".replace("a", "", 3), "abc".replace("b", "x", count=0))
print("éa".replace("", "-"), "éa".replace("", "-", 2), "".replace("", "x"))
print(b"a.b".replace(b".", bytearray(b"::")), bytearray(b"a.b").replace(b".", b""))

for attempt in (
    lambda: "a".replace("a", 1),
    lambda: b"a".replace("a", b""),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
