print(0, 1_000, 0xFF, 0o17, 0b101, 0X_a, 00, 2**62, -(2**63), 9223372036854775808)
print(123456789012345678901234567890, -0xFFFFFFFFFFFFFFFFFFFF, 1 << 62, 1 << 63, 3 * -4)
print(1.0, 1.0e3, 0.5, 5.0, 1_0.0_1, 1e-400, 1e400, -0.0, 2j, 1.5e1j, -1j)
print(ascii("\a\b\f\n\r\t\v\\\'\"\0\101\x41\u00e9\U0001f600\N{BULLET}\ud800"))
print(b"\xff\377\n" b"a", rb"\n", r"\"", "a" "b" """c
d""", "joined \
line")
print((), (1,), (1, (2.0, "x", None), True), ..., (0, 0.0, False, -0.0))
größe = ﬁne = 3
print(größe, fine)
