"""Decimal floating-point arithmetic, after the General Decimal Arithmetic specification."""

import _decimal
from _decimal import MAX_EMAX, MAX_PREC, MIN_ETINY, BaseContext, Decimal, getcontext, operand
from collections import namedtuple
from collections.abc import Callable, Iterator, MutableMapping

from _core import is_frozen
from _prelude.contexts import holder
from _prelude.stops import protect, unprotect

__all__ = [
    "HAVE_CONTEXTVAR", "HAVE_THREADS", "IEEE_CONTEXT_MAX_BITS", "MAX_EMAX", "MAX_PREC", "MIN_EMIN",
    "MIN_ETINY", "ROUND_05UP", "ROUND_CEILING", "ROUND_DOWN", "ROUND_FLOOR", "ROUND_HALF_DOWN",
    "ROUND_HALF_EVEN", "ROUND_HALF_UP", "ROUND_UP", "BasicContext", "Clamped", "Context",
    "ConversionSyntax", "Decimal", "DecimalException", "DecimalTuple", "DefaultContext",
    "DivisionByZero", "DivisionImpossible", "DivisionUndefined", "ExtendedContext",
    "FloatOperation", "IEEEContext", "Inexact", "InvalidContext", "InvalidOperation", "Overflow",
    "Rounded", "Subnormal", "Underflow", "getcontext", "localcontext", "setcontext",
]  # fmt: skip

MIN_EMIN = -MAX_EMAX
IEEE_CONTEXT_MAX_BITS = 512
HAVE_THREADS = True
HAVE_CONTEXTVAR = True

ROUND_UP = "ROUND_UP"
ROUND_DOWN = "ROUND_DOWN"
ROUND_CEILING = "ROUND_CEILING"
ROUND_FLOOR = "ROUND_FLOOR"
ROUND_HALF_UP = "ROUND_HALF_UP"
ROUND_HALF_DOWN = "ROUND_HALF_DOWN"
ROUND_HALF_EVEN = "ROUND_HALF_EVEN"
ROUND_05UP = "ROUND_05UP"

DecimalTuple = namedtuple("DecimalTuple", "sign digits exponent", module="decimal")


class DecimalException(ArithmeticError):
    """The base of all signals."""


class InvalidOperation(DecimalException):
    """The operation has no meaningful result."""


class ConversionSyntax(InvalidOperation):
    """The text is not a number."""


class DivisionImpossible(InvalidOperation):
    """A whole quotient has more digits than the precision."""


class DivisionUndefined(InvalidOperation, ZeroDivisionError):
    """Zero was divided by zero."""


class InvalidContext(InvalidOperation):
    """Never signalled, since a context refuses bad settings."""


class FloatOperation(DecimalException, TypeError):
    """A float was converted or compared."""


class DivisionByZero(DecimalException, ZeroDivisionError):
    """A finite number other than zero was divided by zero."""


class Inexact(DecimalException):
    """Rounding changed the value."""


class Rounded(DecimalException):
    """Digits were dropped, if only zeros."""


class Subnormal(DecimalException):
    """The first digit of the result lies below Emin."""


class Overflow(Inexact, Rounded):
    """The first digit of the result lies above Emax."""


class Underflow(Inexact, Rounded, Subnormal):
    """The result is both subnormal and inexact."""


class Clamped(DecimalException):
    """An exponent was changed to fit the context."""


# In the order of the bits of Condition, in decimal/context.h.
CONDITIONS = (
    InvalidOperation, ConversionSyntax, DivisionImpossible, DivisionUndefined, FloatOperation,
    DivisionByZero, Overflow, Underflow, Subnormal, Inexact, Rounded, Clamped,
)  # fmt: skip
_BITS = {
    signal: 0b1111 if signal is InvalidOperation else 1 << index
    for index, signal in enumerate(CONDITIONS)
    if InvalidOperation not in signal.__bases__
}
_PRINTING_ORDER = (
    Clamped, ConversionSyntax, DivisionByZero, DivisionImpossible, DivisionUndefined, Inexact,
    InvalidOperation, FloatOperation, Overflow, Rounded, Subnormal, Underflow,
)  # fmt: skip
_SETTINGS = ("prec", "rounding", "Emin", "Emax", "capitals", "clamp")


def _bit_of(signal: object) -> int:
    if isinstance(signal, type) and signal in _BITS:
        return _BITS[signal]
    raise KeyError(
        "valid values for signals are:\n"
        "  [InvalidOperation, FloatOperation, DivisionByZero,\n"
        "   Overflow, Underflow, Subnormal, Inexact, Rounded,\n"
        "   Clamped]"
    )


def _signal_names(bits: int) -> str:
    met = [condition for condition in _PRINTING_ORDER if bits >> CONDITIONS.index(condition) & 1]
    signals = dict.fromkeys([signal if signal in _BITS else InvalidOperation for signal in met])
    return ", ".join([signal.__name__ for signal in signals])


class SignalDict(MutableMapping):
    """A live view of the flags or the traps of a context."""

    __slots__ = ("_context", "_field")

    def __init__(self, context: Context, field: str) -> None:
        self._context = context
        self._field = field

    def __getitem__(self, signal: type) -> bool:
        return bool(getattr(self._context, self._field) & _bit_of(signal))

    def __setitem__(self, signal: type, is_set: object) -> None:
        bit = _bit_of(signal)
        others = getattr(self._context, self._field) & ~bit
        setattr(self._context, self._field, others | bit if is_set else others)

    def __delitem__(self, signal: type) -> None:
        raise ValueError("signal keys cannot be deleted")

    def __iter__(self) -> Iterator[type]:
        return iter(_BITS)

    def __len__(self) -> int:
        return len(_BITS)

    def __repr__(self) -> str:
        return "{" + ", ".join([f"{signal}:{self[signal]}" for signal in self]) + "}"

    def copy(self) -> dict[type, bool]:
        return dict(self)


def _signal_property(field: str) -> property:
    def read(context: Context) -> SignalDict:
        return SignalDict(context, field)

    def write(context: Context, signals: dict[type, bool]) -> None:
        if not isinstance(signals, (dict, SignalDict)):
            raise TypeError("argument must be a signal dict")
        if set(signals) != set(_BITS):
            raise KeyError("invalid signal dict")
        setattr(context, field, sum([bit for signal, bit in _BITS.items() if signals[signal]]))

    return property(read, write)


def _configure(context: Context, settings: tuple, flags: object, traps: object) -> None:
    """Applies all that is not None. `settings` follows _SETTINGS."""
    for name, value in zip(_SETTINGS, settings):
        if value is not None:
            setattr(context, name, value)
    for name, signals in ("flags", flags), ("traps", traps):
        if isinstance(signals, list):
            setattr(context, "_" + name, sum({_bit_of(signal) for signal in signals}))
        elif signals is not None:
            setattr(context, name, signals)


class Context(BaseContext):
    """The precision, rounding and limits of arithmetic, and the signals that it has met."""

    __slots__ = ()

    flags = _signal_property("_flags")
    traps = _signal_property("_traps")

    def __new__(cls, *arguments: object, **keywords: object) -> Context:  # noqa: PYI034
        return BaseContext.__new__(cls, DefaultContext)

    def __init__(
        self,
        prec: int | None = None,
        rounding: str | None = None,
        Emin: int | None = None,
        Emax: int | None = None,
        capitals: int | None = None,
        clamp: int | None = None,
        flags: list[type] | dict[type, bool] | None = None,
        traps: list[type] | dict[type, bool] | None = None,
    ) -> None:
        _configure(self, (prec, rounding, Emin, Emax, capitals, clamp), flags, traps)

    def __repr__(self) -> str:
        parts = [f"{name}={getattr(self, name)}" for name in _SETTINGS]
        parts += f"flags=[{_signal_names(self._flags)}]", f"traps=[{_signal_names(self._traps)}]"
        return f"Context({', '.join(parts)})"

    def __reduce__(self) -> tuple:
        flags = [signal for signal, is_set in self.flags.items() if is_set]
        traps = [signal for signal, is_set in self.traps.items() if is_set]
        return type(self), (*[getattr(self, name) for name in _SETTINGS], flags, traps)

    def copy(self) -> Context:
        return BaseContext.__new__(Context, self)

    __copy__ = copy

    def clear_flags(self) -> None:
        self._flags = 0

    def clear_traps(self) -> None:
        self._traps = 0

    def create_decimal_from_float(self, number: float, /) -> Decimal:
        return _decimal.fit(Decimal.from_float(number), self)

    def canonical(self, number: Decimal, /) -> Decimal:
        if not isinstance(number, Decimal):
            raise TypeError("argument must be a Decimal")
        return number

    def is_canonical(self, number: Decimal, /) -> bool:
        return self.canonical(number).is_canonical()

    def copy_decimal(self, number: Decimal | int, /) -> Decimal:
        return operand(number)

    def power(self, a: Decimal | int, b: Decimal | int, modulo: Decimal | None = None) -> Decimal:
        from _prelude.decimal_powers import power

        return power(operand(a), operand(b), modulo, self)

    def radix(self) -> Decimal:
        return Decimal(10)

    def to_sci_string(self, number: Decimal | int, /) -> str:
        return _decimal.scientific_text(number, self.capitals)


def _forward(name: str, takes_context: bool) -> Callable:
    """Makes the method of Context that does what Decimal's method of that name does."""
    operation = getattr(Decimal, name)

    def method(self: Context, number: Decimal | int, /, *others: Decimal | int) -> object:
        if takes_context:
            return operation(operand(number), *others, context=self)
        return operation(operand(number), *others)

    method.__name__ = name
    method.__qualname__ = f"Context.{name}"
    return method


for _name in (
    "compare", "compare_signal", "compare_total", "compare_total_mag", "copy_sign", "exp", "fma",
    "is_normal", "is_subnormal", "ln", "log10", "logb", "logical_and", "logical_invert",
    "logical_or", "logical_xor", "max", "max_mag", "min", "min_mag", "next_minus", "next_plus",
    "next_toward", "normalize", "number_class", "quantize", "remainder_near", "rotate",
    "same_quantum", "scaleb", "shift", "sqrt", "to_eng_string", "to_integral", "to_integral_exact",
    "to_integral_value",
):  # fmt: skip
    setattr(Context, _name, _forward(_name, takes_context=True))
for _name in (
    "copy_abs", "copy_negate", "is_finite", "is_infinite", "is_nan", "is_qnan", "is_signed",
    "is_snan", "is_zero",
):  # fmt: skip
    setattr(Context, _name, _forward(_name, takes_context=False))

DefaultContext = BaseContext.__new__(Context)
BasicContext = Context(
    9, ROUND_HALF_UP, traps=[Clamped, InvalidOperation, DivisionByZero, Overflow, Underflow]
)
ExtendedContext = Context(9, traps=[])


def IEEEContext(bits: int, /) -> Context:
    """The context of the IEEE 754 decimal interchange format of that width."""
    if not 0 < bits <= IEEE_CONTEXT_MAX_BITS or bits % 32:
        raise ValueError(
            f"argument must be a multiple of 32, with a maximum of {IEEE_CONTEXT_MAX_BITS}"
        )
    largest = 3 << (bits // 16 + 3)
    return Context(9 * bits // 32 - 2, ROUND_HALF_EVEN, 1 - largest, largest, 1, 1, [], [])


def setcontext(context: Context, /) -> None:
    """Makes `context` the current one. The module's own contexts are copied first."""
    if isinstance(context, Context) and is_frozen(context):
        context = context.copy()
        context.clear_flags()
    _decimal.set_current(context)


class ContextManager:
    """Makes a context the current one for the length of a `with` block."""

    __slots__ = ("_inner", "_outer", "_saved")

    def __init__(self, inner: Context) -> None:
        self._inner = inner
        self._outer = getcontext()
        self._saved = None

    def __enter__(self) -> Context:
        getcontext()  # makes the contextvars.Context that holds it
        self._saved = protect(holder()._context, "_decimal")
        _decimal.set_current(self._inner)
        return self._inner

    def __exit__(self, *exception: object) -> None:
        _decimal.set_current(self._outer)
        unprotect(self._saved)


def localcontext(
    ctx: Context | None = None,
    prec: int | None = None,
    rounding: str | None = None,
    Emin: int | None = None,
    Emax: int | None = None,
    capitals: int | None = None,
    clamp: int | None = None,
    flags: list[type] | dict[type, bool] | None = None,
    traps: list[type] | dict[type, bool] | None = None,
) -> ContextManager:
    """For a `with` block under a changed copy of `ctx`, or of the current context."""
    inner = BaseContext.__new__(Context, ctx)
    _configure(inner, (prec, rounding, Emin, Emax, capitals, clamp), flags, traps)
    return ContextManager(inner)
