import decimal
from decimal import Decimal


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


huge, tiny = Decimal("1e999999999"), Decimal("1e-999999999")
attempt(lambda: huge + 1)
decimal.setcontext(decimal.Context(Emax=decimal.MAX_EMAX, Emin=decimal.MIN_EMIN))
print(huge + 1, 1 - tiny, huge * huge, huge / 3, tiny % huge, huge > tiny, hash(huge), int(tiny))
print(huge.sqrt(), huge.ln(), tiny.exp(), 2**tiny, Decimal(-1) ** huge, float(huge), f"{tiny:.2f}")
attempt(lambda: huge % 7)
attempt(lambda: 2**huge)
attempt(huge.exp)
attempt(huge.quantize, 1)
decimal.getcontext().prec = decimal.MAX_PREC
print(Decimal(1) / 64, Decimal("1.5") ** 40, Decimal("6.25").sqrt(), len(str(Decimal(7) ** 6000)))
