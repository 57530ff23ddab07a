import decimal
import math
from decimal import Decimal


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


amounts = [Decimal(text) for text in ["2.665", "2.675", "-2.665", "2.601", "0.004", "9.999"]]
for mode in ["UP", "DOWN", "CEILING", "FLOOR", "HALF_UP", "HALF_DOWN", "HALF_EVEN", "05UP"]:
    rounding = getattr(decimal, "ROUND_" + mode)
    print(mode, *[amount.quantize(Decimal("0.01"), rounding=rounding) for amount in amounts])
for amount in amounts:
    print(round(amount), round(amount, 1), int(amount), math.floor(amount), math.ceil(amount))
print(round(Decimal(1250), -2), Decimal("2.5").to_integral_value(), Decimal("1200.00").normalize())
attempt(Decimal("1e30").quantize, Decimal("0.01"))
attempt(Decimal(1).quantize, 0.01)
attempt(Decimal(1).quantize, 1, "nearest")
attempt(int, Decimal("nan"))
attempt(round, Decimal("inf"))
