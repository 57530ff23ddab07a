text = "héllo wörld, héllo"
print(text.find("llo"), text.rfind("llo"), text.find("llo", 3), text.find("llo", 3, -1))
print(text.index("ö"), text.rindex("é", 0, 5), text.count("l"), text.count("", 2, 5))
print("abc".find("", 3), "abc".find("", 4), "abc".startswith("", 4), "abc".count("", 4))
print("wör" in text, "" in "", text.startswith(("x", "hé")), text.endswith("ld", 0, 11))
print(text.removeprefix("hé"), text.removesuffix("llo"), text.removesuffix(""))
print(b"banana".find(110), 97 in b"abc", bytearray(b"banana").count(b"an"))

for attempt in (
    lambda: "a".index("b"),
    lambda: b"a".index(b"b"),
    lambda: "a".find(1),
    lambda: "a".find("a", "x"),
    lambda: b"a".find("a"),
    lambda: b"a".find(256),
    lambda: 1 in "a",
    lambda: "a" in b"a",
    lambda: "a".startswith(["a"]),
    lambda: "a".endswith((1,)),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
