import io

stream = io.BytesIO(b"one\ntwo\n")
space = bytearray(2)
print(stream.readline(), stream.readinto(space), space, stream.seek(-3, io.SEEK_END), stream.read())
stream.seek(2, io.SEEK_CUR)
print(stream.write(bytearray(b"x")), stream.getvalue(), stream.truncate(3), stream.tell())
print(list(io.TextIOWrapper(io.BytesIO(b"\xef\xbb\xbf\xc3\xa9\r\nb"), encoding="utf-8-sig")))
target = io.BytesIO()
writer = io.TextIOWrapper(target, encoding="utf-16", newline="\r\n")
writer.write("a\n")
writer.write("b")
writer.flush()
print(target.getvalue())

for attempt in (
    lambda: stream.write("a"),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)

stream.close()

for attempt in (
    lambda: stream.read(),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
