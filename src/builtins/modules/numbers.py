"""Abstract base classes for numbers, from the most general to the most specific."""

from _decimal import Decimal
from abc import ABCMeta, abstractmethod

__all__ = ["Complex", "Integral", "Number", "Rational", "Real"]


def _required() -> object:
    """Makes an abstract method, which a concrete subclass must override."""

    @abstractmethod
    def method(self: object, *operands: object) -> object:
        raise NotImplementedError

    return method


class Number(metaclass=ABCMeta):
    """Any kind of number."""

    __slots__ = ()
    __hash__ = None


class Complex(Number):
    """A number with real and imaginary parts and the four operations."""

    __slots__ = ()

    real = imag = property(_required())
    __add__ = __radd__ = __mul__ = __rmul__ = __truediv__ = __rtruediv__ = _required()
    __pow__ = __rpow__ = __eq__ = _required()
    __neg__ = __pos__ = __abs__ = __complex__ = conjugate = _required()

    def __bool__(self) -> bool:
        return self != 0

    def __sub__(self, other: Complex) -> Complex:
        return self + -other

    def __rsub__(self, other: Complex) -> Complex:
        return -self + other


class Real(Complex):
    """A number that can be ordered, rounded and converted to float."""

    __slots__ = ()

    __float__ = __trunc__ = __floor__ = __ceil__ = __round__ = _required()
    __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = __lt__ = __le__ = _required()

    def __divmod__(self, other: Real) -> tuple[Real, Real]:
        return self // other, self % other

    def __rdivmod__(self, other: Real) -> tuple[Real, Real]:
        return other // self, other % self

    def __complex__(self) -> complex:
        return complex(float(self))

    @property
    def real(self) -> Real:
        return +self

    @property
    def imag(self) -> int:
        return 0

    def conjugate(self) -> Real:
        return +self


class Rational(Real):
    """A ratio of integers, in lowest terms and with a positive denominator."""

    __slots__ = ()

    numerator = denominator = property(_required())

    def __float__(self) -> float:
        return int(self.numerator) / int(self.denominator)


class Integral(Rational):
    """A whole number, with the bitwise operations."""

    __slots__ = ()

    __int__ = __pow__ = __invert__ = _required()
    __lshift__ = __rlshift__ = __rshift__ = __rrshift__ = _required()
    __and__ = __rand__ = __xor__ = __rxor__ = __or__ = __ror__ = _required()

    def __index__(self) -> int:
        return int(self)

    def __float__(self) -> float:
        return float(int(self))

    @property
    def numerator(self) -> Integral:
        return +self

    @property
    def denominator(self) -> int:
        return 1


Number.register(Decimal)
Complex.register(complex)
Real.register(float)
Integral.register(int)
