# expect: time|memory
# The same exponent in a fraction.
import fractions
fractions.Fraction('1e100000000')
