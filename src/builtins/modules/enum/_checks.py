"""The conditions that @verify checks."""

from enum import StrEnum
from enum._classes import EnumType, list_aliases
from enum._flags import Flag, named_bits, show_flag_values

__name__ = "enum"


class EnumCheck(StrEnum):
    CONTINUOUS = "no skipped integer values"
    NAMED_FLAGS = "multi-flag aliases may not contain unnamed flags"
    UNIQUE = "one name per value"


CONTINUOUS, NAMED_FLAGS, UNIQUE = EnumCheck


def _check_continuous(cls: EnumType) -> None:
    is_flag = issubclass(cls, Flag)
    values = {each._value_ for each in cls}
    if len(values) < 2:
        return
    low, high = min(values), max(values)
    if is_flag:
        expected = [1 << shift for shift in range(low.bit_length(), high.bit_length())]
    else:
        expected = range(low, high)
    if missing := ", ".join([str(value) for value in expected if value not in values]):
        kind = "flag" if is_flag else "enum"
        raise ValueError(f"invalid {kind} {cls.__name__!r}: missing values {missing}"[:256])


def _check_named_flags(cls: EnumType) -> None:
    names, unnamed = [], 0
    for name, each in cls._member_map_.items():
        if each._value_ > 0 and (extra := each._value_ & ~named_bits(cls)):
            names.append(name)
            unnamed |= extra
    if not names:
        return
    if len(names) == 1:
        subject = f"alias {names[0]} is"
    else:
        subject = f"aliases {', '.join(names[:-1])} and {names[-1]} are"
    what = "value" if len(show_flag_values(unnamed)) == 1 else "combined values of"
    raise ValueError(
        f"invalid Flag {cls.__name__!r}: {subject} missing {what} {unnamed:#x} "
        "[use enum.show_flag_values(value) for details]"
    )


class verify:
    """A class decorator that refuses an enum which fails any of the checks."""

    def __init__(self, *checks: EnumCheck) -> None:
        self.checks = checks

    def __call__(self, enumeration: EnumType) -> EnumType:
        if not isinstance(enumeration, EnumType):
            raise TypeError("the 'verify' decorator only works with Enum and Flag")
        for check in self.checks:
            if check is CONTINUOUS:
                _check_continuous(enumeration)
            elif check is NAMED_FLAGS:
                _check_named_flags(enumeration)
            elif check is UNIQUE and (aliases := list_aliases(enumeration)):
                raise ValueError(f"aliases found in {enumeration!r}: {aliases}")
        return enumeration
