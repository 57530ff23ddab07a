from decimal import Decimal, localcontext


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


for text in ["2", "0.25", "1000", "1.0000000001", "0", "-1", "inf"]:
    for name in ["sqrt", "exp", "ln", "log10"]:
        attempt(getattr(Decimal(text), name))
for base, exponent in [("1.05", "10"), ("1.004", "-360"), ("2.0", "-2"), ("4", "0.5"), ("-2", "3")]:
    attempt(pow, Decimal(base), Decimal(exponent))
print(2 ** Decimal("0.5"), pow(Decimal(7), 100, 13))
attempt(pow, Decimal(0), 0)
attempt(pow, Decimal(-8), Decimal("0.5"))
attempt(pow, Decimal(2), 0.5)
with localcontext(prec=250):
    print(Decimal(1).exp(), Decimal(20).ln(), sep="\n")
