# Fractions are exact, and mix with other numbers.
import math
from fractions import Fraction


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "Fraction(6, -4)",
    "Fraction(' -3 / 9 ')",
    "Fraction('1.25e-1')",
    "Fraction(0.75)",
    "Fraction(1, 6) + Fraction(1, 3)",
    "1 - Fraction(1, 3)",
    "Fraction(1, 2) * 0.5",
    "divmod(Fraction(7, 2), Fraction(2, 3))",
    "Fraction(-2, 3) ** -3",
    "4 ** Fraction(1, 2)",
    "Fraction(1, 10) < 0.1",
    "Fraction(1, 2) == 0.5",
    "hash(Fraction(-1, 2)) == hash(-0.5)",
    "round(Fraction(5, 2))",
    "round(Fraction(2, 3), 2)",
    "int(Fraction(-7, 2))",
    "float(Fraction(1, 3))",
    "format(Fraction(1000, 3), '>+12,')",
    "format(Fraction(2, 3), '.25f')",
    "format(Fraction(999, 1000), '.1e')",
    "format(Fraction(1, 8), '.3g')",
    "format(Fraction(1, 3), 'd')",
    "Fraction(1, 0)",
    "Fraction('1/x')",
    "Fraction(1.0, 2)",
)
print(Fraction(math.pi).limit_denominator(1000))
