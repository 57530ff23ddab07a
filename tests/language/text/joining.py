# ruff: noqa: FLY002
class Name(str):
    pass


print(", ".join(["a", Name("b"), "é"]), "-".join("abc"), "".join(str(n) for n in range(4)))
print(type("".join([Name("x")])), b"/".join([b"a", bytearray(b"b")]), repr("x".join(())))

for attempt in (
    lambda: "".join(["a", 1]),
    lambda: b"".join(["a"]),
    lambda: "".join(5),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
