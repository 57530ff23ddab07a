# Builtins and math reach the special methods of guest classes.
import cmath
import math


class Index:
    def __index__(self):
        return 6


class Real:
    def __float__(self):
        return 2.25

    def __round__(self, digits="none"):
        return digits

    def __abs__(self):
        return "abs"

    def __floor__(self):
        return "floor"

    def __rpow__(self, base, modulus=None):
        return base, modulus


class Wrong:
    def __int__(self):
        return 1.0

    def __float__(self):
        return 1

    def __complex__(self):
        return 1


class Count(int):
    pass


class Length(float):
    pass


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "int(Index())",
    "float(Index())",
    "hex(Index())",
    "int('11', Index())",
    "round(1.23456789, Index())",
    "math.gcd(Index(), 4)",
    "math.factorial(Index())",
    "float(Real())",
    "complex(Real(), Real())",
    "round(Real())",
    "round(Real(), 2)",
    "abs(Real())",
    "pow(2, Real(), 5)",
    "math.floor(Real())",
    "math.ceil(Real())",
    "math.trunc(Real())",
    "math.log(Real(), Real())",
    "math.fsum([Real(), 1])",
    "math.hypot(Real(), 3)",
    "int(Wrong())",
    "float(Wrong())",
    "complex(Wrong())",
    "abs('a')",
    "round('a')",
    "Count('7') + 1",
    "type(+Count(7))",
    "type(int(Count(7)))",
    "type(Count.from_bytes(b'a'))",
    "format(Count(7), '03')",
    "type(Length.fromhex('1'))",
    "Length('2.5') * Count(2)",
    "round(Length(2.5))",
)
print(math.sqrt(Real()), cmath.sqrt(Real()))
