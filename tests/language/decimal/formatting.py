from decimal import Decimal


def attempt(function, *arguments, **keywords):
    try:
        print(repr(function(*arguments, **keywords)))
    except (ArithmeticError, KeyError, TypeError, ValueError) as error:
        print(type(error).__name__, error)


numbers = ["1234567.895", "-0.004", "0E+3", "1.5E-9", "12E+4", "-inf", "nan"]
for spec in ["", ",.2f", "z.2f", "012,.1f", "*^+14.3e", ".1%", ".3g", "_.6_f", "#.0f", "E", "n"]:
    print(spec, [format(Decimal(text), spec) for text in numbers])
print([Decimal(text).to_eng_string() for text in [*numbers, "0E+1", "1E+1", "0E-7"]])
for spec in ["d", "s", "<010", ",n"]:
    attempt(format, Decimal(1), spec)
