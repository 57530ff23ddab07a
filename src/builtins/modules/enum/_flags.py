"""Enums whose members combine as bits."""

from enum import ReprEnum, StrEnum
from enum._body import auto
from enum._classes import Enum, label

from _core import is_frozen, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

__name__ = "enum"


class FlagBoundary(StrEnum):
    """What becomes of bits that no member has."""

    STRICT = auto()
    CONFORM = auto()
    EJECT = auto()
    KEEP = auto()


STRICT, CONFORM, EJECT, KEEP = FlagBoundary


def show_flag_values(value: int) -> list[int]:
    """The bits that are set, lowest first."""
    number = value._value_ if isinstance(value, Enum) else value
    if number < 0:
        raise ValueError(f"{value!r} is not a positive integer")
    return [1 << shift for shift in range(number.bit_length()) if number >> shift & 1]


def named_bits(cls: type) -> int:
    """The bits that are members by themselves."""
    return sum([each._value_ for each in cls])


def _declared_bits(cls: type) -> int:
    bits = 0
    for each in cls._member_map_.values():
        if isinstance(each._value_, int) and each._value_ > 0:
            bits |= each._value_
    return bits


def _refuse_bits(cls: type, value: int, allowed: int) -> ValueError:
    width = max(value.bit_length(), allowed.bit_length())
    given, allowed = [
        f"0b{int(bits < 0)} {bits & ((1 << width) - 1):0{width}b}" for bits in (value, allowed)
    ]
    return ValueError(f"{cls!r} invalid value {value}\n    given {given}\n  allowed {allowed}")


def _combination_name(cls: type, value: int, declared: int) -> str | None:
    parts = [each for each in cls if each._value_ & value]
    if value & declared & ~named_bits(cls):
        parts += [
            each
            for name, each in cls._member_map_.items()
            if name == each._name_ and each._value_ and each._value_ & value == each._value_
            if each not in parts
        ]
    rest = value
    for part in parts:
        rest &= ~part._value_
    if rest and cls._boundary_ is STRICT:
        raise ValueError(f"{cls!r}: no members with value {rest!r}")
    names = [part._name_ for part in parts]
    if names and rest:
        names.append(cls._numeric_repr_(rest))
    return "|".join(names) or None


def _combination(cls: type, value: int, declared: int) -> Flag:
    """The one object for these bits."""
    made = state(cls) if is_frozen(cls) else cls._value2member_map_
    found = cls._value2member_map_.get(value, made.get(value))
    if found is None:
        data_type = cls._member_type_
        found = object.__new__(cls) if data_type is object else data_type.__new__(cls, value)
        label(found, "value", value)
        label(found, "name", _combination_name(cls, value, declared))
        made[value] = found
    return found


def _bits_of(flag: Flag, other: object) -> int | None:
    if isinstance(other, type(flag)):
        return other._value_
    return other if flag._member_type_ is not object and isinstance(other, int) else None


def _with_bits(cls: type, bits: int) -> Flag:
    found = cls._value2member_map_.get(bits)
    return cls(bits) if found is None else found


class Flag(Enum, boundary=STRICT):
    """An enum whose members combine with the bitwise operators."""

    _numeric_repr_ = repr

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> int:
        if not count:
            return 1 if start is None else start
        highest = max(last_values)
        if not isinstance(highest, int):
            raise TypeError(f"invalid flag value {highest!r}")
        return 1 << highest.bit_length()

    @classmethod
    def _missing_(cls, value: object) -> object:
        if not isinstance(value, int):
            raise ValueError(f"{value!r} is not a valid {cls.__qualname__}")  # noqa: TRY004
        declared = _declared_bits(cls)
        span = 1 << declared.bit_length()
        bits = int(value + span if -span <= value < 0 else value)
        if bits & ~declared:
            if cls._boundary_ is STRICT:
                raise _refuse_bits(cls, value, declared)
            if cls._boundary_ is EJECT:
                return value
            if cls._boundary_ is CONFORM:
                bits &= declared
            elif bits < 0:
                bits += 1 << bits.bit_length()
        return _combination(cls, bits, declared)

    def __contains__(self, other: Flag) -> bool:
        if not isinstance(other, type(self)):
            raise TypeError(
                "unsupported operand type(s) for 'in': "
                f"{type(other).__qualname__!r} and {type(self).__qualname__!r}"
            )
        return other._value_ & self._value_ == other._value_

    def __iter__(self) -> Iterator:
        return iter([each for each in type(self) if each._value_ & self._value_])

    def __len__(self) -> int:
        return self._value_.bit_count()

    def __bool__(self) -> bool:
        return bool(self._value_)

    def __repr__(self) -> str:
        name = "" if self._name_ is None else f".{self._name_}"
        return f"<{type(self).__name__}{name}: {(self._value_repr_ or repr)(self._value_)}>"

    def __str__(self) -> str:
        suffix = f"({self._value_!r})" if self._name_ is None else f".{self._name_}"
        return type(self).__name__ + suffix

    def __or__(self, other: object) -> Flag:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else _with_bits(type(self), self._value_ | bits)

    def __and__(self, other: object) -> Flag:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else _with_bits(type(self), self._value_ & bits)

    def __xor__(self, other: object) -> Flag:
        bits = _bits_of(self, other)
        return NotImplemented if bits is None else _with_bits(type(self), self._value_ ^ bits)

    def __invert__(self) -> Flag:
        cls = type(self)
        if cls._boundary_ in (EJECT, KEEP):
            return cls(~self._value_)
        return cls(named_bits(cls) & ~self._value_)

    __ror__ = __or__
    __rand__ = __and__
    __rxor__ = __xor__


Flag._operators_ = ("__or__", "__and__", "__xor__", "__ror__", "__rand__", "__rxor__", "__invert__")
Flag._is_canonical_ = staticmethod(
    lambda value: isinstance(value, int) and value > 0 and value.bit_count() == 1
)


class IntFlag(int, ReprEnum, Flag, boundary=KEEP):
    """A flag whose members are also ints."""
