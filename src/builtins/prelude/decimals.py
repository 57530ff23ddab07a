"""The methods of Decimal that are seldom used, apart from powers and logarithms."""

import operator
from _decimal import (
    CLAMPED,
    DIVISION_BY_ZERO,
    INEXACT,
    OVERFLOW,
    UNDERFLOW,
    context_or_current,
    fit,
    invalid,
    join,
    operand,
    scientific_text,
    signal,
    split,
)
from collections.abc import Callable
from decimal import ROUND_CEILING, ROUND_FLOOR, Context, Decimal, DecimalTuple
from math import gcd

type Operand = Decimal | int

# In the order of Comparison, in vm/slots.h.
COMPARISONS = (operator.lt, operator.le, operator.eq, operator.ne, operator.gt, operator.ge)


def nan_result(context: Context | None, first: Decimal, second: Operand = 0) -> Decimal:
    """What any operation gives when one of these operands is a NaN."""
    return Decimal.compare(first, second, context)


def _digits(coefficient: int) -> str:
    return scientific_text(coefficient)


def _from_digits(digits: str) -> int:
    return int(Decimal(digits))


# Conversions


def __reduce__(self: Decimal) -> tuple:
    return type(self), (Decimal.__str__(self),)


def as_tuple(self: Decimal) -> DecimalTuple:
    self = operand(self)
    negative, coefficient, exponent = split(self)
    if not self.is_finite():
        exponent = "F" if self.is_infinite() else "N" if self.is_snan() else "n"
    digits = "" if self.is_nan() and not coefficient else _digits(coefficient)
    return DecimalTuple(int(negative), tuple(map(int, digits)), exponent)


def as_integer_ratio(self: Decimal) -> tuple[int, int]:
    if Decimal.is_nan(self):
        raise ValueError("cannot convert NaN to integer ratio")
    if Decimal.is_infinite(self):
        raise OverflowError("cannot convert Infinity to integer ratio")
    negative, coefficient, exponent = split(self)
    if exponent >= 0 or not coefficient:
        return Decimal.__int__(self), 1
    scale = 10**-exponent
    common = gcd(coefficient, scale)
    return (-coefficient if negative else coefficient) // common, scale // common


# Classification


def is_subnormal(self: Decimal, context: Context | None) -> bool:
    self, context = operand(self), context_or_current(context)
    return self.is_finite() and bool(self) and self.adjusted() < context.Emin


def is_normal(self: Decimal, context: Context | None) -> bool:
    self = operand(self)
    return not is_subnormal(self, context) and self.is_finite() and bool(self)


def number_class(self: Decimal, context: Context | None) -> str:
    self = operand(self)
    if self.is_nan():
        return "sNaN" if self.is_snan() else "NaN"
    sign = "-" if self.is_signed() else "+"
    if self.is_infinite():
        return sign + "Infinity"
    return sign + ("Subnormal" if is_subnormal(self, context) else "Normal" if self else "Zero")


def same_quantum(self: Decimal, other: Operand, context: Context | None) -> bool:
    def quantum(number: Decimal) -> tuple[bool, bool, int]:
        return number.is_nan(), number.is_infinite(), split(number)[2]

    return quantum(operand(self)) == quantum(operand(other))


# Order


def compare_with_ratio(self: Decimal, other: object, comparison: int) -> bool:
    from numbers import Rational

    if not isinstance(other, Rational):
        return NotImplemented
    if self.is_finite():
        negative, coefficient, exponent = split(self)
        self = join(negative, coefficient * other.denominator, exponent)
    return COMPARISONS[comparison](self, operand(other.numerator))


def compare_signal(self: Decimal, other: Operand, context: Context | None) -> Decimal:
    result = Decimal.compare(self, other, context)
    if result.is_nan():
        invalid(context)
    return result


def _magnitude_rank(number: Decimal) -> tuple:
    _, coefficient, exponent = split(number)
    if number.is_nan():
        return (2 if number.is_qnan() else 1), coefficient
    return 0, number.copy_abs(), exponent


def compare_total_mag(self: Decimal, other: Operand, context: Context | None) -> Decimal:
    first, second = _magnitude_rank(operand(self)), _magnitude_rank(operand(other))
    return Decimal((first > second) - (first < second))


def compare_total(self: Decimal, other: Operand, context: Context | None) -> Decimal:
    self, other = operand(self), operand(other)
    if self.is_signed() != other.is_signed():
        return Decimal(-1 if self.is_signed() else 1)
    if self.is_signed():
        self, other = other, self
    return compare_total_mag(self, other, context)


def _chooser(direction: int, by_magnitude: bool) -> Callable:
    def choose(self: Decimal, other: Operand, context: Context | None) -> Decimal:
        self, other = operand(self), operand(other)
        if self.is_qnan() and not other.is_nan():
            return fit(other, context)
        if other.is_qnan() and not self.is_nan():
            return fit(self, context)
        if self.is_nan() or other.is_nan():
            return nan_result(context, self, other)
        order = self.copy_abs().compare(other.copy_abs()) if by_magnitude else 0
        order = order or compare_total(self, other, context)
        return fit(self if order == direction else other, context)

    return choose


max = _chooser(1, by_magnitude=False)
min = _chooser(-1, by_magnitude=False)
max_mag = _chooser(1, by_magnitude=True)
min_mag = _chooser(-1, by_magnitude=True)


# Neighbours


def _neighbour(number: Decimal, downward: bool, context: Context | None) -> Decimal:
    if number.is_nan():
        return nan_result(context, number)
    quiet = Context.copy(context_or_current(context))
    quiet.clear_traps()
    quiet.rounding = ROUND_FLOOR if downward else ROUND_CEILING
    if number.is_infinite() and number.is_signed() != downward:
        return join(number.is_signed(), 10**quiet.prec - 1, quiet.Etop())
    rounded = fit(number, quiet)
    if rounded != number:
        return rounded
    return quiet.add(rounded, join(downward, 1, quiet.Etiny() - 1))


def next_minus(self: Decimal, context: Context | None) -> Decimal:
    return _neighbour(operand(self), True, context)


def next_plus(self: Decimal, context: Context | None) -> Decimal:
    return _neighbour(operand(self), False, context)


def next_toward(self: Decimal, other: Operand, context: Context | None) -> Decimal:
    self, context = operand(self), context_or_current(context)
    order = self.compare(other, context)
    if order.is_nan():
        return order
    if not order:
        return self.copy_sign(other)
    result = _neighbour(self, order > 0, context)
    if result.is_infinite():
        signal(context, OVERFLOW | INEXACT)
    elif result.adjusted() < context.Emin:
        signal(context, UNDERFLOW | INEXACT | (0 if result else CLAMPED))
    return result


# Exponents and digits


def logb(self: Decimal, context: Context | None) -> Decimal:
    self = operand(self)
    if self.is_nan():
        return nan_result(context, self)
    if self.is_infinite():
        return self.copy_abs()
    if not self:
        signal(context, DIVISION_BY_ZERO)
        return Decimal("-Infinity")
    return fit(self.adjusted(), context)


def _mover(limit: Callable[[Context], int], move: Callable) -> Callable:
    """Makes an operation whose second operand is a count of places, up to limit(context)."""

    def method(self: Decimal, other: Operand, context: Context | None) -> Decimal:
        self, other, context = operand(self), operand(other), context_or_current(context)
        if self.is_nan() or other.is_nan():
            return nan_result(context, self, other)
        if split(other)[2] != 0 or other.copy_abs() > limit(context):
            return invalid(context)
        return self if self.is_infinite() else move(*split(self), int(other), context)

    return method


def _scale(negative: bool, coefficient: int, exponent: int, by: int, context: Context) -> Decimal:
    return fit(join(negative, coefficient, exponent + by), context)


def _shift(negative: bool, coefficient: int, exponent: int, by: int, context: Context) -> Decimal:
    digits = _digits(coefficient)[-context.prec :]
    digits = (digits + "0" * by)[-context.prec :] if by >= 0 else digits[:by]
    return join(negative, _from_digits(digits or "0"), exponent)


def _rotate(negative: bool, coefficient: int, exponent: int, by: int, context: Context) -> Decimal:
    digits = _digits(coefficient)[-context.prec :].zfill(context.prec)
    return join(negative, _from_digits(digits[by:] + digits[:by]), exponent)


scaleb = _mover(lambda context: 2 * (context.Emax + context.prec), _scale)
shift = _mover(lambda context: context.prec, _shift)
rotate = _mover(lambda context: context.prec, _rotate)


def _logical(combine: Callable[[int, int], int]) -> Callable:
    """Makes an operation on numbers whose digits are taken as bits."""

    def method(self: Decimal, other: Operand, context: Context | None) -> Decimal:
        first, second = scientific_text(self), scientific_text(other)
        if (first + second).strip("01"):
            return invalid(context)
        bits = f"{combine(int(first, 2), int(second, 2)):b}"
        return Decimal(bits[-context_or_current(context).prec :])

    return method


logical_and = _logical(operator.and_)
logical_or = _logical(operator.or_)
logical_xor = _logical(operator.xor)


def logical_invert(self: Decimal, context: Context | None) -> Decimal:
    return logical_xor(self, Decimal("1" * context_or_current(context).prec), context)
