def seen(value):
    print(value, end=" ")
    return value


for a, b, c in [(1, 2, 3), (2, 1, 3), (1, 3, 2)]:
    print(seen(a) < seen(b) < seen(c))
    print("yes" if a < b < c else "no", "yes" if not a < b < c else "no")
    print("yes" if a < b < c or a == 2 else "no", "yes" if a < b and not b > c else "no")
print(1 not in [2] in [[2]], 1 is not None != 2)

# ruff: noqa: F632
