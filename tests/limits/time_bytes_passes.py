# expect: time
# Whole passes over large bytes.
data = bytearray(25_000_000)
while True:
    data.reverse()
    data[::-1]
    data.replace(b'\0', b'a')
