import numbers
import statistics
from decimal import Decimal
from fractions import Fraction


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


half = Decimal("0.50")
print(half == 0.5, half == Fraction(1, 2), Fraction(1, 3) < half, Decimal("0.1") == 0.1, half < 1)
print(len({half, 0.5, Fraction(1, 2)}), hash(Decimal("-12e3")) == hash(-12000), half == "0.5")
print(sorted([Decimal(2), Fraction(3, 2), 1, 2.5]), Decimal("nan") != Decimal("nan"))
print(isinstance(half, numbers.Number), isinstance(half, numbers.Real))
print(Fraction(half), Fraction.from_decimal(half), half.as_integer_ratio(), float(half), complex(half))
prices = [Decimal("1.50"), Decimal("2.25"), Decimal("4.10"), Decimal(3)]
for name in ["mean", "median", "variance", "stdev", "pstdev", "harmonic_mean", "fmean"]:
    attempt(getattr(statistics, name), prices)
attempt(statistics.pstdev, [Decimal(1), Decimal(4)])
attempt(statistics.stdev, [Decimal(1), Decimal(1)])
attempt(lambda: Decimal("nan") < 1)
attempt(lambda: half + Fraction(1, 2))
attempt(hash, Decimal("snan"))
