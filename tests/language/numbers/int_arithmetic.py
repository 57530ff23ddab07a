# Integer operators across the boundaries of small and big ints.
def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "2**62",
    "-(2**62) - 1",
    "-(-2**62)",
    "(-2**62) // -1",
    "2**62 - 1 + 1",
    "3**100",
    "(-3)**101",
    "(-1)**(10**30 + 1)",
    "2**-2",
    "divmod(10**30, -7)",
    "divmod(-10**30, 10**20 + 1)",
    "-5 // 10**30",
    "-5 % 10**30",
    "10**400 / 10**399",
    "1 / 10**320",
    "0 / -10**30",
    "-10**30 >> 70",
    "-1 >> 10**30",
    "-3 << 100",
    "~10**30",
    "-10**30 & 255",
    "-10**30 | 10**20",
    "-2**64 ^ -1",
    "-2**64 & -2**63",
    "2**53 + 1 == 2.0**53",
    "2**53 + 1 > 2.0**53",
    "10**400 < float('inf')",
    "hash(10**30)",
    "hash(-2**61)",
    "hash(2.0**100) == hash(2**100)",
    "1 // 0",
    "10**30 % 0",
    "0**-1",
    "10**400 / 1",
    "10**400 * 1.0",
    "1 << -1",
    "1 << 10**30",
)
