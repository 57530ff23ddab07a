import binascii

data = b"\x00cloche\xff"
print(binascii.hexlify(data), binascii.hexlify(data, ":", 3), binascii.b2a_hex(bytearray(b"a")))
print(binascii.unhexlify("00fF"), binascii.a2b_hex(b"41"))
print(binascii.b2a_base64(data), binascii.b2a_base64(b"", newline=False))
print(binascii.a2b_base64("Y Q\n=="))
print(binascii.b2a_uu(data, backtick=True), binascii.a2b_uu(binascii.b2a_uu(data)))
print(binascii.crc32(b"123456789"), binascii.crc32(b"6789", binascii.crc32(b"12345")))
print(binascii.crc32(b"", -1), binascii.crc_hqx(b"123456789", 0xFFFF))
quoted = binascii.b2a_qp("café = 1 \n.\n".encode() + b"x" * 80)
print(quoted, binascii.a2b_qp(quoted), binascii.b2a_qp(b"a b_c", header=True))
