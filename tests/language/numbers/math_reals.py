# The functions of math on floats, with their errors.
import math


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "math.sqrt(2)",
    "math.log(8, 2)",
    "math.log2(2**1100)",
    "math.log10(1000)",
    "math.degrees(math.pi)",
    "math.floor(-1e20)",
    "math.ceil(0.1)",
    "math.gamma(6)",
    "math.exp(-math.inf)",
    "math.fsum([0.1] * 10)",
    "math.fsum(x for x in (1e100, 1.0, -1e100))",
    "math.hypot(1e300, 1e300)",
    "math.dist((1, 2), [4, 6])",
    "math.sumprod([0.1] * 10, [1] * 10)",
    "math.sumprod([2**62, 3], [4, 5])",
    "math.prod([2, 3], start=0.5)",
    "math.frexp(12)",
    "math.modf(-1.5)",
    "math.ldexp(1, -10**30)",
    "math.ulp(1)",
    "math.nextafter(5e-324, -1, steps=3)",
    "math.remainder(5, 2)",
    "math.isclose(1, 1.01, abs_tol=0.1)",
    "math.sqrt(-1)",
    "math.sqrt('a')",
    "math.log(0)",
    "math.log(0.0)",
    "math.log(2, 1)",
    "math.acos(2)",
    "math.atanh(1)",
    "math.sin(math.inf)",
    "math.exp(1000)",
    "math.gamma(0)",
    "math.pow(0, -1)",
    "math.fmod(1, 0)",
    "math.fsum([math.inf, -math.inf])",
    "math.dist([1], [1, 2])",
)
print(math.tau)
