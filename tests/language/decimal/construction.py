from decimal import Decimal


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


for text in ["1.50", "-0", ".5", "5.", "1E+3", " 1_000.0 ", "١٢.٥", "-inf", "NaN12", "sNaN", "9" * 40]:
    attempt(Decimal, text)
for text in ["", ".", "1e", "1 2", "$5", "1,000", "infinit", "1e9999999999999999999"]:
    attempt(Decimal, text)
for value in [True, -(10**30), 0.1, -0.0, 1e22, float("inf"), (1, (1, 5), -1), [0, [], "n"]]:
    attempt(Decimal, value)
for value in [None, b"1", (1,), (2, (1,), 0), (0, (10,), 0), (0, (1,), "x"), (0, (1,), 1.0)]:
    attempt(Decimal, value)
attempt(Decimal)
attempt(Decimal, 1, 2)
attempt(Decimal.from_float, "1")
attempt(Decimal.from_number, 2.5)
for text in ["\x1c1\x1f", "\x1d\u2003١\x1e ", "1\x1c2", "_\x1c1"]:
    attempt(Decimal, text)
