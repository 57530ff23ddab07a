# Decimal conversion stops at 4300 digits until the limit is lifted.
import sys


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "len(str(10**4299))",
    "str(10**4300)",
    "int('1' * 4301)",
    "len(hex(10**5000))",
    "sys.set_int_max_str_digits(5)",
    "sys.set_int_max_str_digits(0)",
    "len(str(10**5000))",
)
print(sys.get_int_max_str_digits())
