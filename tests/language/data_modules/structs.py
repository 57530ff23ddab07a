import struct


class Index:
    def __index__(self):
        return 7


for layout, values in (
    ("bhilq", (-1, 2, -3, 4, -(2**63))),
    (">BHILQ", (255, 2, 3, 4, 2**64 - 1)),
    ("<e e f d", (1.5, 6e-8, 0.1, -0.0)),
    ("!c3s4p?2x", (b"a", b"toolong", b"xy", [1])),
    ("<2iF", (Index(), True, 1 + 2j)),
):
    packed = struct.pack(layout, *values)
    print(struct.calcsize(layout), packed.hex(), struct.unpack(layout, packed))
pair, buffer = struct.Struct("<H"), bytearray(6)
pair.pack_into(buffer, -4, 258)
print(pair, pair.size, buffer, pair.unpack_from(buffer, offset=3), list(pair.iter_unpack(buffer)))
for attempt in (
    lambda: struct.pack("z"),
    lambda: struct.pack("3"),
    lambda: struct.pack("i"),
    lambda: struct.pack("i", 1.0),
    lambda: struct.pack("b", 128),
    lambda: struct.pack("<Q", -1),
    lambda: struct.pack("f", "a"),
    lambda: struct.pack("e", 1e10),
    lambda: struct.pack("s", "a"),
    lambda: struct.unpack("i", b"a"),
    lambda: struct.unpack_from("i", b"abcde", 3),
    lambda: struct.pack_into("i", bytes(5), 0, 1),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
