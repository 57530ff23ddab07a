class Doubling(dict):
    def __missing__(self, point):
        return chr(point) * 2


print("abcé".translate(str.maketrans("aé", "éa", "b")), str.maketrans({"a": None, 98: "xy"}))
print("abc".translate({97: "<>", 98: 0x20AC}), "ab".translate(Doubling({97: None})))
print("\0\1a".translate(["x", "y"]), b"abc".translate(bytes.maketrans(b"a", b"A"), b"c"))
print("abc".translate({97: "x", 98.0: "y", 99: None}))

for attempt in (
    lambda: str.maketrans("ab", "c"),
    lambda: "a".translate({97: 1.5}),
    lambda: "a".translate({97: -1}),
    lambda: b"a".translate(b"short"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
