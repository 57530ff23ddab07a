# The abstract classes of numbers know the builtin types, and fill in derived methods.
import numbers
from fractions import Fraction

tower = (numbers.Number, numbers.Complex, numbers.Real, numbers.Rational, numbers.Integral)
for value in (True, 1, Fraction(1, 2), 1.5, 1j, "1"):
    print(repr(value), [isinstance(value, level) for level in tower])
print(sorted(numbers.Real.__abstractmethods__))
print(Fraction(1, 2).real, Fraction(1, 2).imag, complex(Fraction(1, 2)))
