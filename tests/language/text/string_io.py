import io

stream = io.StringIO("héllo\nwörld\nend")
print(stream.read(2), stream.readline(), stream.tell(), list(stream), repr(stream.read()))
stream.seek(1)
print(stream.write("e€"), stream.tell(), repr(stream.getvalue()))
stream.truncate(4)
stream.seek(6)
print("x", 1, file=stream)
print(repr(stream.getvalue()), stream.seek(0, io.SEEK_END), isinstance(stream, io.TextIOBase))
for newline in (None, "", "\n", "\r", "\r\n"):
    print(io.StringIO("a\nb\r\nc\rd", newline).readlines())

for attempt in (
    lambda: stream.write(b"a"),
    lambda: stream.seek(-1),
    lambda: stream.seek(1, io.SEEK_CUR),
    lambda: stream.fileno(),
    lambda: io.StringIO(1),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)

with stream:
    stream.writelines(["a", "b"])
print(stream.closed)

for attempt in (
    lambda: stream.getvalue(),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
