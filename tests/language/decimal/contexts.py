import copy
import decimal
from decimal import Context, Decimal, getcontext, localcontext, setcontext


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


print(getcontext())
with localcontext(prec=4, rounding=decimal.ROUND_UP) as context:
    print(Decimal(1) / 3, context.flags[decimal.Inexact], context is getcontext())
    context.traps[decimal.Inexact] = True
    attempt(lambda: Decimal(1) / 3)
print(Decimal(1) / 3, getcontext().flags)
setcontext(decimal.ExtendedContext)
print(Decimal(1) / 0, Decimal("x"), getcontext(), decimal.ExtendedContext, sep="\n")
decimal.DefaultContext.prec = 5
print(Context().divide(2, 3), Context().create_decimal("1.234567"), decimal.IEEEContext(64))
print(copy.deepcopy(decimal.BasicContext))
attempt(Context(traps=[decimal.FloatOperation]).create_decimal, 0.5)
for keywords in [{"prec": 0}, {"prec": 1.5}, {"Emin": 1}, {"clamp": 2}, {"traps": 1}, {"flags": [1]}]:
    attempt(Context, **keywords)
attempt(setcontext, None)
