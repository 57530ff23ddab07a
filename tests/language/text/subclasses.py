# ruff: noqa: UP032
class Tag(str):
    def __str__(self):
        return "<" + self + ">"


tag = Tag("b")
print(tag, repr(tag), f"{tag}|{tag:>3}", "%s" % tag, "{}".format(tag), tag == "b", {"b": 1}[tag])
print([type(result).__name__ for result in (tag.strip(), tag[:], tag + "", tag * 1, tag.lower())])


class Packet(bytearray):
    def __init__(self, content):
        super().__init__(b"#" + content)


packet = Packet(b"a")
packet += b"b"
print(packet, Packet.fromhex("41"), packet[1:])
