# The functions of math on ints.
import math


def show(*expressions):
    for expression in expressions:
        try:
            print(expression, "->", repr(eval(expression)))
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:
            print(expression, "->", type(error).__name__, error)


show(
    "math.gcd()",
    "math.gcd(-12, 18)",
    "math.gcd(6**50, 10**40, 2**90)",
    "math.lcm(4, 6, 10**20)",
    "math.lcm(0, 0)",
    "math.isqrt(10**40 - 1)",
    "math.isqrt(2**62 - 1)",
    "math.factorial(0)",
    "math.factorial(30)",
    "math.comb(100, 50)",
    "math.comb(10**20, 2)",
    "math.comb(2, 3)",
    "math.perm(5, 2)",
    "math.perm(4)",
    "math.gcd(1.0)",
    "math.isqrt(-1)",
    "math.factorial(-1)",
    "math.factorial(10**30)",
    "math.comb(1, -1)",
)
print(math.factorial(2000) % (10**9 + 7))
