data = bytearray(b"abcdef")
data[0] = 65
data[1:3] = b"-"
data[::2] = [49, 50, 51]
print(data)
data[1:1] = data
del data[::-3]
del data[0]
print(data)
data.append(33)
data.extend(byte for byte in b"xy")
data.insert(-100, 94)
data.remove(33)
print(data.pop(), data.pop(0), data)
data.extend(data)
data *= 2
data.reverse()
data.resize(5)
copy = data.copy()
data.clear()
print(data, copy)

for attempt in (
    lambda: data.pop(),
    lambda: data.append(256),
    lambda: data.remove(1),
    lambda: data.extend("a"),
    lambda: copy.__setitem__(slice(None, None, 2), b"a"),
    lambda: copy.__setitem__(slice(1), 5),
    lambda: copy[9],
    lambda: hash(copy),
):
    try:
        attempt()
    except Exception as error:
        print(type(error).__name__, error)
