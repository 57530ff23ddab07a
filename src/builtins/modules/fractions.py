"""Exact rational arithmetic."""

from math import gcd, isfinite
from numbers import Complex, Rational, Real

from _numeric import lay_out, parse_spec

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["Fraction"]

_HASH_MODULUS = 2**61 - 1
_HASH_OF_INFINITY = 314159


def _reduced(numerator: int, denominator: int, cls: type | None = None) -> Fraction:
    """Builds a fraction that is known to be in lowest terms."""
    self = object.__new__(cls or Fraction)
    self._numerator = numerator
    self._denominator = denominator
    return self


def _is_digits(text: str) -> bool:
    return all(map(str.isdecimal, text.split("_")))


def _split_sign(text: str) -> tuple[int, str]:
    if text.startswith(("+", "-")):
        return (-1 if text[0] == "-" else 1), text[1:]
    return 1, text


def _parse(text: str) -> tuple[int, int]:
    sign, body = _split_sign(text.strip())
    above, slash, below = body.partition("/")
    if slash:
        if _is_digits(above.rstrip()) and _is_digits(below.lstrip()):
            return sign * int(above), int(below)
    else:
        mantissa, marker, exponent = body.lower().partition("e")
        whole, _, decimals = mantissa.partition(".")
        runs = [run for run in (whole, decimals) if run]
        has_valid_exponent = not marker or _is_digits(_split_sign(exponent)[1])
        if runs and all(map(_is_digits, runs)) and has_valid_exponent:
            numerator = sign * int("".join(runs))
            scale = int(exponent or "0") - len(decimals.replace("_", ""))
            return (numerator * 10**scale, 1) if scale >= 0 else (numerator, 10**-scale)
    raise ValueError(f"Invalid literal for Fraction: {text!r}")


def _exact_ratio(number: object) -> tuple[int, int] | None:
    if isinstance(number, Rational):
        return number.numerator, number.denominator
    if not isinstance(number, type) and hasattr(number, "as_integer_ratio"):
        return number.as_integer_ratio()
    return None


def _round_half_even(numerator: int, denominator: int) -> int:
    quotient, remainder = divmod(numerator, denominator)
    return quotient + (2 * remainder + quotient % 2 > denominator)


def _rounded_digits(above: int, below: int, places: int) -> str:
    """The digits of above / below * 10**places, to the nearest whole number."""
    return str(_round_half_even(above * 10 ** max(places, 0), below * 10 ** max(-places, 0)))


def _with_point(digits: str, places: int, keep_point: bool, keep_zeros: bool = True) -> str:
    digits = digits.zfill(places + 1)
    whole, decimals = digits[: len(digits) - places], digits[len(digits) - places :]
    if not keep_zeros:
        decimals = decimals.rstrip("0")
    return f"{whole}.{decimals}" if decimals or keep_point else whole


def _decimal_text(above: int, below: int, style: str, precision: int, alternate: bool) -> str:
    """Writes a non-negative ratio in one of float's presentation types."""
    if precision < 0:
        precision = 6
    if style in "fF%":
        digits = _rounded_digits(above, below, precision + 2 * (style == "%"))
        return _with_point(digits, precision, alternate) + "%" * (style == "%")
    is_general = style in "gG"
    count = max(precision, 1) if is_general else precision + 1
    exponent = len(str(above)) - len(str(below)) if above else 0
    if 0 < above * 10 ** max(-exponent, 0) < below * 10 ** max(exponent, 0):
        exponent -= 1
    digits = _rounded_digits(above, below, count - 1 - exponent)
    if len(digits) > count:
        digits, exponent = digits[:count], exponent + 1
    keep_zeros = alternate or not is_general
    if is_general and -4 <= exponent < count:
        return _with_point(digits, count - 1 - exponent, alternate, keep_zeros)
    marker = "E" if style.isupper() else "e"
    return f"{_with_point(digits, count - 1, alternate, keep_zeros)}{marker}{exponent:+03}"


# Each of these operates on a/b and c/d, which are in lowest terms.


def _add(a: int, b: int, c: int, d: int) -> Fraction:
    shared = gcd(b, d)
    if shared == 1:
        return _reduced(a * d + c * b, b * d)
    b //= shared
    numerator = a * (d // shared) + c * b
    common = gcd(numerator, shared)
    return _reduced(numerator // common, b * (d // common))


def _subtract(a: int, b: int, c: int, d: int) -> Fraction:
    return _add(a, b, -c, d)


def _multiply(a: int, b: int, c: int, d: int) -> Fraction:
    outer, inner = gcd(a, d), gcd(b, c)
    return _reduced((a // outer) * (c // inner), (b // inner) * (d // outer))


def _divide(a: int, b: int, c: int, d: int) -> Fraction:
    if c == 0:
        raise ZeroDivisionError("Fraction(1, 0)")
    return _multiply(a, b, d, c) if c > 0 else _multiply(a, b, -d, -c)


def _floor_divide(a: int, b: int, c: int, d: int) -> int:
    return a * d // (b * c)


def _modulo(a: int, b: int, c: int, d: int) -> Fraction:
    return Fraction(a * d % (b * c), b * d)


def _divmod(a: int, b: int, c: int, d: int) -> tuple[int, Fraction]:
    return _floor_divide(a, b, c, d), _modulo(a, b, c, d)


def _operator(exact: Callable, inexact: Callable, takes_complex: bool = True) -> tuple:
    """Makes an operator and its reflection: exact on rationals, else done by float or complex."""

    def forward(self: Fraction, other: object) -> object:
        if isinstance(other, int):
            return exact(self._numerator, self._denominator, other.numerator, 1)
        if type(other) is Fraction or isinstance(other, Fraction):
            return exact(self._numerator, self._denominator, other._numerator, other._denominator)
        if isinstance(other, float) or (takes_complex and isinstance(other, complex)):
            return inexact(float(self), other)
        return NotImplemented

    def reflected(self: Fraction, other: object) -> object:
        if isinstance(other, (int, Rational)):
            return exact(other.numerator, other.denominator, self._numerator, self._denominator)
        if isinstance(other, (float, Real)):
            return inexact(float(other), float(self))
        if takes_complex and isinstance(other, Complex):
            return inexact(complex(other), float(self))
        return NotImplemented

    return forward, reflected


def _ordering(holds: Callable) -> Callable:
    def compare(self: Fraction, other: object) -> bool:
        if type(other) is Fraction or isinstance(other, (int, Rational)):
            numerator, denominator = other.numerator, other.denominator
        elif not isinstance(other, float):
            return NotImplemented
        elif isfinite(other):
            numerator, denominator = other.as_integer_ratio()
        else:
            return holds(0, other)
        return holds(self._numerator * denominator, numerator * self._denominator)

    return compare


class Fraction(Rational):
    """A ratio of two integers, kept in lowest terms.

    Made from a numerator and a denominator, from another number, or from text such as "3/4" or
    "1.5e-3".
    """

    __slots__ = ("_denominator", "_numerator")

    def __new__(cls, numerator: object = 0, denominator: object = None) -> Fraction:  # noqa: PYI034
        if type(numerator) is int and type(denominator) is int:
            pass
        elif denominator is not None:
            if not (isinstance(numerator, Rational) and isinstance(denominator, Rational)):
                raise TypeError("both arguments should be Rational instances")
            numerator, denominator = (
                numerator.numerator * denominator.denominator,
                numerator.denominator * denominator.numerator,
            )
        elif type(numerator) is int:
            return _reduced(numerator, 1, cls)
        elif isinstance(numerator, str):
            numerator, denominator = _parse(numerator)
        elif ratio := _exact_ratio(numerator):
            return _reduced(*ratio, cls)
        else:
            raise TypeError(
                "argument should be a string or a Rational instance or have the "
                "as_integer_ratio() method"
            )
        if denominator == 0:
            raise ZeroDivisionError(f"Fraction({numerator}, 0)")
        common = gcd(numerator, denominator)
        if denominator < 0:
            common = -common
        return _reduced(numerator // common, denominator // common, cls)

    @classmethod
    def from_number(cls, number: object) -> Fraction:
        if ratio := _exact_ratio(number):
            return _reduced(*ratio, cls)
        raise TypeError(
            "argument should be a Rational instance or have the as_integer_ratio() method"
        )

    @classmethod
    def from_float(cls, f: float) -> Fraction:
        return cls._from_only(f, float, "from_float() only takes floats")

    @classmethod
    def from_decimal(cls, dec: object) -> Fraction:
        from decimal import Decimal

        return cls._from_only(dec, Decimal, "from_decimal() only takes Decimals")

    @classmethod
    def _from_only(cls, number: object, kind: type, refusal: str) -> Fraction:
        if not isinstance(number, (int, kind)):
            raise TypeError(f"{cls.__name__}.{refusal}, not {number!r} ({type(number).__name__})")
        return cls.from_number(number)

    @property
    def numerator(self) -> int:
        return self._numerator

    @property
    def denominator(self) -> int:
        return self._denominator

    def as_integer_ratio(self) -> tuple[int, int]:
        return self._numerator, self._denominator

    def is_integer(self) -> bool:
        return self._denominator == 1

    def limit_denominator(self, max_denominator: int = 1000000) -> Fraction:
        """The nearest fraction whose denominator is at most `max_denominator`."""
        if max_denominator < 1:
            raise ValueError("max_denominator should be at least 1")
        if self._denominator <= max_denominator:
            return Fraction(self)
        # The answer is the last convergent of the continued fraction that fits, or the
        # semiconvergent that follows it.
        above, below, last_above, last_below = 1, 0, 0, 1
        dividend, divisor = self._numerator, self._denominator
        while (term := dividend // divisor) * below + last_below <= max_denominator:
            above, last_above = term * above + last_above, above
            below, last_below = term * below + last_below, below
            dividend, divisor = divisor, dividend % divisor
        term = (max_denominator - last_below) // below
        convergent = _reduced(above, below)
        between = _reduced(term * above + last_above, term * below + last_below)
        return convergent if abs(convergent - self) <= abs(between - self) else between

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._numerator}, {self._denominator})"

    def __str__(self) -> str:
        if self._denominator == 1:
            return str(self._numerator)
        return f"{self._numerator}/{self._denominator}"

    def __format__(self, format_spec: str, /) -> str:
        name = type(self).__name__
        style, precision, alternate, no_negative_zero = parse_spec(format_spec, name)
        above, below = self.as_integer_ratio()
        if style and style in "eEfFgG%":
            text = _decimal_text(abs(above), below, style, precision, alternate)
            is_zero = not text.strip("0.%")
            is_negative = above < 0 and not (is_zero and no_negative_zero)
            return lay_out("-" * is_negative + text, format_spec)
        if style or precision >= 0 or no_negative_zero:
            raise ValueError(
                f"Invalid format specifier {format_spec!r} for object of type {name!r}"
            )
        grouping = format_spec[-1] if format_spec.endswith((",", "_")) else ""
        text = f"{above}/{below:{grouping}}" if below != 1 or alternate else str(above)
        return lay_out(text, format_spec)

    __add__, __radd__ = _operator(_add, lambda x, y: x + y)
    __sub__, __rsub__ = _operator(_subtract, lambda x, y: x - y)
    __mul__, __rmul__ = _operator(_multiply, lambda x, y: x * y)
    __truediv__, __rtruediv__ = _operator(_divide, lambda x, y: x / y)
    __floordiv__, __rfloordiv__ = _operator(_floor_divide, lambda x, y: x // y, False)
    __mod__, __rmod__ = _operator(_modulo, lambda x, y: x % y, False)
    __divmod__, __rdivmod__ = _operator(_divmod, divmod, False)

    def __pow__(self, other: object, modulo: None = None) -> object:
        if modulo is not None:
            return NotImplemented
        if isinstance(other, (float, complex)):
            return float(self) ** other
        if not isinstance(other, (int, Rational)):
            return NotImplemented
        if other.denominator != 1:
            return float(self) ** float(other)
        exponent = abs(other.numerator)
        above, below = self._numerator**exponent, self._denominator**exponent
        return _reduced(above, below) if other.numerator >= 0 else _divide(1, 1, above, below)

    def __rpow__(self, other: object, modulo: None = None) -> object:
        if modulo is not None:
            return NotImplemented
        if self._denominator == 1 and self._numerator >= 0:
            return other**self._numerator
        if isinstance(other, Rational):
            return Fraction(other.numerator, other.denominator) ** self
        return other ** (self._numerator if self._denominator == 1 else float(self))

    def __pos__(self) -> Fraction:
        return _reduced(self._numerator, self._denominator)

    def __neg__(self) -> Fraction:
        return _reduced(-self._numerator, self._denominator)

    def __abs__(self) -> Fraction:
        return _reduced(abs(self._numerator), self._denominator)

    def __bool__(self) -> bool:
        return self._numerator != 0

    def __floor__(self) -> int:
        return self._numerator // self._denominator

    def __ceil__(self) -> int:
        return -(-self._numerator // self._denominator)

    def __trunc__(self) -> int:
        return self.__ceil__() if self._numerator < 0 else self.__floor__()

    __int__ = __trunc__

    def __round__(self, ndigits: int | None = None) -> int | Fraction:
        if ndigits is None:
            return _round_half_even(self._numerator, self._denominator)
        scale = 10 ** abs(ndigits)
        times, over = (scale, 1) if ndigits > 0 else (1, scale)
        return Fraction(round(self * times / over) * over) / Fraction(times, 1)

    def __hash__(self) -> int:
        # The value modulo the prime that int and float use, so that equal numbers hash alike.
        if self._denominator % _HASH_MODULUS == 0:
            residue = _HASH_OF_INFINITY
        else:
            residue = abs(self._numerator) * pow(self._denominator, -1, _HASH_MODULUS)
        return hash(-residue if self._numerator < 0 else residue)

    def __eq__(self, other: object) -> bool:
        if type(other) is Fraction or isinstance(other, (int, Rational)):
            return self._numerator == other.numerator and self._denominator == other.denominator
        if isinstance(other, Complex) and other.imag == 0:
            other = other.real
        if isinstance(other, float):
            return isfinite(other) and self.as_integer_ratio() == other.as_integer_ratio()
        return NotImplemented

    __lt__ = _ordering(lambda x, y: x < y)
    __le__ = _ordering(lambda x, y: x <= y)
    __gt__ = _ordering(lambda x, y: x > y)
    __ge__ = _ordering(lambda x, y: x >= y)

    def __reduce__(self) -> tuple:
        return type(self), self.as_integer_ratio()

    def __copy__(self) -> Fraction:
        return self if type(self) is Fraction else type(self)(*self.as_integer_ratio())

    def __deepcopy__(self, memo: dict) -> Fraction:
        return self.__copy__()
