a, b = 7, 2
print(a + b, a - b, a * b, a / b, a // b, a % b, a**b, a << b, a >> b, a & b, a | b, a ^ b)
print(-a, +a, ~a, not a, -(a**b), -a**b, b**-1, b**b**b, a - b - 1, a + b * 3 << 1 & 62 | 1)
print(a and b, 0 and b, a or b, 0 or b, 0 or "" or None, a and 0 or b, a if b else 0)
print(a is None, a is not None, a in [7], a not in (7,), a in {1, 2, 7}, b in {1.0, 3, "x"})
for name in ("+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"):
    scope = {"x": 13}
    exec(f"x {name}= 3", scope)
    print(name, scope["x"])

# ruff: noqa: SIM223
