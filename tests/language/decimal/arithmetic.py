import operator
from decimal import Decimal


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


pairs = [("1.30", "1.20"), ("-7", "4"), ("1", "3"), ("1e30", "7"), ("1", "0"), ("0", "0"), ("inf", "inf")]
for name in ["add", "sub", "mul", "truediv", "floordiv", "mod"]:
    for left, right in pairs:
        attempt(getattr(operator, name), Decimal(left), Decimal(right))
print(2 - Decimal("0.5"), 1 / Decimal(8), divmod(-7, Decimal(2)), sum([Decimal("0.1")] * 3))
print(-Decimal(0), +Decimal("1." + "5" * 30), abs(Decimal("-1.0")))
print(Decimal(2).fma(3, Decimal("0.5")), Decimal(10).remainder_near(6))
attempt(operator.add, Decimal(1), 1.0)
attempt(operator.mul, Decimal("9e999999"), 10)
