# expect: time
# A format of 40 million fields.
import struct
text = 'B' * 40_000_000
while True:
    struct.calcsize(text)
