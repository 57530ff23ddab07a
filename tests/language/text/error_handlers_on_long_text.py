import codecs
import hashlib

codecs.register_error("place", lambda error: (f"<{error.start}:{error.end}>", error.end))


def digest(pieces):
    return hashlib.md5(repr(pieces).encode()).hexdigest()


for encoding in "ascii", "latin-1":
    texts = ["a" * before + "€" * run + "b" * 70 + "€" for before in range(140) for run in (1, 200)]
    print(encoding, digest([text.encode(encoding, "place") for text in texts]))

for encoding, fault in [("utf-8", b"\xe2\x82"), ("utf-8-sig", b"\xff"), ("utf-16", b"\0\xd8")]:
    tail = ("é😀" * 40).encode(encoding).removeprefix("".encode(encoding))
    samples = [("a" * before).encode(encoding) + tail + fault + tail for before in range(40)]
    decoded = [sample.decode(encoding, "place") for sample in samples]
    print(encoding, digest([text.partition("<")[0] + text.partition(">")[2] for text in decoded]))
    print(decoded[0].count("<"))
