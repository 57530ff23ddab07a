# expect: memory
# length * count equals 2**63, which is negative as a signed size.
x = bytearray(b'ab')
x *= 2**62
