"""Roots, powers and logarithms of Decimals.

The work is done in binary fixed point: an int n with `bits` stands for n / 2**bits.
"""

from _decimal import (
    INEXACT,
    context_or_current,
    digit_count,
    fit,
    invalid,
    join,
    operand,
    split,
    stripped,
)
from collections.abc import Callable
from decimal import ROUND_HALF_EVEN, Context, Decimal
from math import isqrt

from _prelude.decimals import nan_result

# (fixed-point value, bits, power of ten by which it is scaled)
type Estimate = tuple[int, int, int]

INFINITY = Decimal("Infinity")
# No context holds e**x when the adjusted exponent of x is above this.
LARGEST_MAGNITUDE = 19
OUT_OF_RANGE = 10**19


# Fixed point


def _bits_for(digits: int) -> int:
    return digits * 10 // 3 + 8


def _to_fixed(number: Decimal, bits: int) -> int:
    negative, coefficient, exponent = split(number)
    if number.adjusted() < -bits:
        return 0
    scaled = -coefficient << bits if negative else coefficient << bits
    return scaled * 10**exponent if exponent >= 0 else scaled // 10**-exponent


def _log_of_ratio(above: int, below: int, bits: int) -> int:
    """For a ratio between 0.1 and 10. Square roots bring it near 1, where the series is short."""
    roots = isqrt(bits) // 4 + 2
    guard = roots + bits.bit_length() + 8
    width = bits + guard
    one = 1 << width
    value = (above << width) // below
    for _ in range(roots):
        value = isqrt(value << width)
    # ln(v) = 2 atanh((v - 1) / (v + 1))
    term = total = (abs(value - one) << width) // (value + one)
    square = term * term >> width
    divisor = 1
    while term:
        term = term * square >> width
        divisor += 2
        total += term // divisor
    return (total if value >= one else -total) >> (guard - roots - 1)


KNOWN_BITS = 640
KNOWN_LOG_OF_TEN = _log_of_ratio(10, 1, KNOWN_BITS)


def _log_of_ten(bits: int) -> int:
    if bits <= KNOWN_BITS:
        return KNOWN_LOG_OF_TEN >> (KNOWN_BITS - bits)
    return _log_of_ratio(10, 1, bits)


def _log(number: Decimal, bits: int) -> tuple[int, int]:
    """ln(abs(number)), which is not zero, good to `bits` significant bits; and its own bits."""
    _, coefficient, exponent = split(number)
    tens = number.adjusted()
    if tens == -1:
        tens = 0
    below = 10 ** (tens - exponent)
    bits += 4
    if tens == 0:
        # The closer the number is to 1, the more zeros lead its logarithm.
        bits += max(0, below.bit_length() - (coefficient - below).bit_length())
        return _log_of_ratio(coefficient, below, bits), bits
    return _log_of_ratio(coefficient, below, bits) + tens * _log_of_ten(bits), bits


def _exponential(power: int, bits: int) -> Estimate:
    """e**power. As many bits are lost as the whole part of `power` has."""
    tens, rest = divmod(power, _log_of_ten(bits))
    halvings = isqrt(bits) // 2 + 2
    guard = halvings + bits.bit_length() + 8
    width = bits + guard
    rest <<= guard - halvings
    term = total = 1 << width
    count = 0
    while term:
        count += 1
        term = (term * rest >> width) // count
        total += term
    for _ in range(halvings):
        total = total * total >> width
    return total, width, tens


def _leading_digits(estimate: Estimate, digits: int) -> tuple[int, int]:
    """The first digits of the magnitude, as a coefficient and an exponent."""
    value, bits, tens = estimate
    places = digits + max(0, bits - value.bit_length()) // 3 + 2
    coefficient = abs(value) * 10**places >> bits
    excess = digit_count(coefficient) - digits
    return coefficient // 10**excess, tens - places + excess


def _round_irrational(estimate_to: Callable[[int], Estimate], context: Context) -> Decimal:
    """Asks for more and more significant bits, until it is clear which neighbour is nearer."""
    guard = 8
    while True:
        digits = context.prec + guard
        estimate = estimate_to(_bits_for(digits))
        coefficient, exponent = _leading_digits(estimate, digits)
        if abs(coefficient % 10**guard - 10**guard // 2) > 2:
            result = join(estimate[0] < 0, coefficient, exponent)
            return fit(result, context, INEXACT, ROUND_HALF_EVEN)
        guard *= 2


def _out_of_range(
    negative: bool, is_large: bool, context: Context, rounding: str | None = None
) -> Decimal:
    return fit(join(negative, 1, OUT_OF_RANGE if is_large else -OUT_OF_RANGE), context, 0, rounding)


# Functions of one operand


def sqrt(self: Decimal, context: Context | None) -> Decimal:
    self, context = operand(self), context_or_current(context)
    if self.is_nan():
        return nan_result(context, self)
    if self < 0:
        return invalid(context)
    if self.is_infinite():
        return self
    negative, coefficient, exponent = split(self)
    half, odd = divmod(exponent, 2)
    square = coefficient * 10**odd
    root = isqrt(square)
    if root * root != square:
        places = max(0, context.prec + 1 - digit_count(root))
        # A last digit of 1 stands for all that follow.
        root = isqrt(square * 100**places) * 10 + 1
        half -= places + 1
    return fit(join(negative, root, half), context, 0, ROUND_HALF_EVEN)


def exp(self: Decimal, context: Context | None) -> Decimal:
    self, context = operand(self), context_or_current(context)
    if self.is_nan():
        return nan_result(context, self)
    if self.is_infinite():
        return Decimal(0) if self.is_signed() else self
    if not self:
        return Decimal(1)
    if self.adjusted() > LARGEST_MAGNITUDE:
        return _out_of_range(False, self > 0, context, ROUND_HALF_EVEN)

    def estimate_to(bits: int) -> Estimate:
        bits += _bits_for(max(0, self.adjusted() + 1))
        return _exponential(_to_fixed(self, bits), bits)

    return _round_irrational(estimate_to, context)


def _special_logarithm(number: Decimal, context: Context) -> Decimal | None:
    if number.is_nan():
        return nan_result(context, number)
    if number < 0:
        return invalid(context)
    if not number:
        return INFINITY.copy_negate()
    return number if number.is_infinite() else None


def ln(self: Decimal, context: Context | None) -> Decimal:
    self, context = operand(self), context_or_current(context)
    if (special := _special_logarithm(self, context)) is not None:
        return special
    if self == 1:
        return Decimal(0)
    return _round_irrational(lambda bits: (*_log(self, bits), 0), context)


def log10(self: Decimal, context: Context | None) -> Decimal:
    self, context = operand(self), context_or_current(context)
    if (special := _special_logarithm(self, context)) is not None:
        return special
    if split(stripped(self))[1] == 1:
        return fit(self.adjusted(), context, 0, ROUND_HALF_EVEN)

    def estimate_to(bits: int) -> Estimate:
        natural, bits = _log(self, bits + 4)
        return (natural << bits) // _log_of_ten(bits), bits, 0

    return _round_irrational(estimate_to, context)


# Powers


def _is_whole(number: Decimal) -> bool:
    return number.is_finite() and number == number.to_integral_value()


def _is_odd(number: Decimal) -> bool:
    _, coefficient, exponent = split(stripped(number))
    return exponent == 0 and coefficient % 2 == 1


def _whole_power(base: Decimal, count: int, negative: bool, context: Context) -> Decimal | None:
    """Works exactly. Gives None, where that would be slow, for results that cannot be exact."""
    _, coefficient, exponent = split(stripped(base))
    if abs(count) * (coefficient.bit_length() - 1) > 12 * context.prec + 2000:
        return None
    whole = coefficient ** abs(count)
    if count < 0:
        return Context.divide(context, 1, join(negative, whole, exponent * -count))
    zeros = min((exponent - split(base)[2]) * count, context.prec)
    return fit(join(negative, whole * 10**zeros, exponent * count - zeros), context)


def _real_power(base: Decimal, exponent: Decimal, negative: bool, context: Context) -> Decimal:
    """e**(exponent * ln(abs(base))), which always counts as inexact."""
    if base.copy_abs() == 1:
        return fit(join(negative, 10**context.prec, -context.prec), context, INEXACT)
    digits = context.prec + 30
    bits = _bits_for(digits + LARGEST_MAGNITUDE + 2)
    logarithm, log_bits = _log(base, bits)
    grows = (logarithm < 0) == exponent.is_signed()
    # The adjusted exponent of the product is this, or one more.
    magnitude = _leading_digits((logarithm, log_bits, 0), 1)[1] + exponent.adjusted()
    if magnitude > LARGEST_MAGNITUDE:
        return _out_of_range(negative, grows, context)
    places = context.prec + 2
    if magnitude < -places - 2:
        return fit(join(negative, 10**places + (1 if grows else -1), -places), context)
    spare = _bits_for(LARGEST_MAGNITUDE)
    product = logarithm * _to_fixed(exponent, bits + spare) >> (log_bits + spare)
    coefficient, scale = _leading_digits(_exponential(product, bits), digits)
    # Rounding off the doubtful digits lands an exact result, such as 4 ** 0.5, on its value.
    return fit(join(negative, (coefficient + 500) // 1000, scale + 3), context, INEXACT)


def _power_modulo(base: Decimal, exponent: Decimal, modulus: Decimal, context: Context) -> Decimal:
    operands = base, exponent, modulus
    nans = list(filter(Decimal.is_snan, operands)) or list(filter(Decimal.is_nan, operands))
    if nans:
        return nan_result(context, nans[0])
    if not all(map(_is_whole, operands)) or exponent < 0 or not (base or exponent):
        return invalid(context)
    if not modulus or modulus.adjusted() >= context.prec:
        return invalid(context)
    divisor = abs(int(modulus))
    _, coefficient, tens = split(base.to_integral_value())
    residue = pow(coefficient * pow(10, tens, divisor), abs(int(exponent)), divisor)
    return join(base.is_signed() and _is_odd(exponent), residue, 0)


def power(base: Decimal, exponent: Decimal, modulus: Decimal | None, context: Context) -> Decimal:
    if modulus is not None:
        return _power_modulo(base, exponent, operand(modulus), context)
    if base.is_nan() or exponent.is_nan():
        return nan_result(context, base, exponent)
    if not exponent:
        return Decimal(1) if base else invalid(context)
    is_whole = _is_whole(exponent)
    if base < 0 and not is_whole:
        return invalid(context)
    negative = base.is_signed() and _is_odd(exponent)
    size = base.copy_abs()
    if not base or base.is_infinite() or (exponent.is_infinite() and size != 1):
        zero = join(negative, 0, 0)
        return INFINITY.copy_sign(zero) if (size > 1) == (exponent > 0) else zero
    if is_whole and (exponent.adjusted() <= LARGEST_MAGNITUDE or size == 1):
        count = int(max(-10 * OUT_OF_RANGE, min(exponent, 10 * OUT_OF_RANGE)))
        if (result := _whole_power(base, count, negative, context)) is not None:
            return result
    return _real_power(base, exponent, negative, context)


def __pow__(base: object, exponent: object, modulus: object) -> Decimal:
    for number in base, exponent, 0 if modulus is None else modulus:
        if not isinstance(number, (Decimal, int)):
            return NotImplemented
    return power(operand(base), operand(exponent), modulus, context_or_current(None))


def __rpow__(exponent: Decimal, base: object, modulus: object) -> Decimal:
    return __pow__(base, exponent, modulus)
