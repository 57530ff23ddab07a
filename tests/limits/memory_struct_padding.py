# expect: memory
# A terabyte of padding.
import struct
struct.pack('1000000000000x')
