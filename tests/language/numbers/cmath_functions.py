# Branch cuts, poles and conversions in cmath.
import cmath


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "cmath.sqrt(-4)",
    "cmath.sqrt(complex(-4, -0.0))",
    "cmath.log(-1)",
    "cmath.log(8, 2)",
    "cmath.acos(2)",
    "cmath.atanh(2)",
    "cmath.polar(1j)",
    "cmath.rect(2, 0)",
    "cmath.isclose(1j, 1j + 1e-12)",
    "cmath.isinf(cmath.infj)",
    "cmath.log(0)",
    "cmath.atan(1j)",
    "cmath.exp(1000)",
    "cmath.sqrt('a')",
)
print(cmath.exp(1j * cmath.pi))
