# ruff: noqa: UP018
class Seven:
    def __index__(self):
        return 7


print(bytes(), bytes(2), bytes([1, Seven()]), bytes(n for n in b"ab"), bytes("é", "utf-8"))
print(bytearray(range(3)), bytearray("é", "latin-1"), bytes(bytearray(b"a")), bytes(Seven()))
print(bytes.fromhex("de AD\n01"), b"\1\2\3".hex(), b"\1\2\3".hex(":", 2), b"\1\2\3".hex("-", -2))

for attempt in (
    lambda: bytes("a"),
    lambda: bytes(-1),
    lambda: bytes([256]),
    lambda: bytearray([256]),
    lambda: bytes(["a"]),
    lambda: bytes(1.5),
    lambda: bytes(1, "ascii"),
    lambda: bytes.fromhex("abc"),
    lambda: bytes.fromhex("ag"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
