"""Enumerations."""

from enum._body import EnumDict, auto, member, nonmember
from enum._classes import Enum, EnumType, label, list_aliases, property

from _core import no_attribute

__all__ = [
    "CONFORM",
    "CONTINUOUS",
    "EJECT",
    "KEEP",
    "NAMED_FLAGS",
    "STRICT",
    "UNIQUE",
    "Enum",
    "EnumCheck",
    "EnumDict",
    "EnumMeta",
    "EnumType",
    "Flag",
    "FlagBoundary",
    "IntEnum",
    "IntFlag",
    "ReprEnum",
    "StrEnum",
    "auto",
    "member",
    "nonmember",
    "property",
    "show_flag_values",
    "unique",
    "verify",
]

EnumMeta = EnumType


class ReprEnum(Enum):
    """An enum whose members print and format as their data does."""


ReprEnum._shows_data_ = True


class IntEnum(int, ReprEnum):
    """An enum whose members are also ints."""


class StrEnum(str, ReprEnum):
    """An enum whose members are also strings."""

    def __new__(cls, *values: object) -> StrEnum:  # noqa: PYI034
        if len(values) > 3:
            raise TypeError(f"too many arguments for str(): {values!r}")
        if len(values) == 1 and not isinstance(values[0], str):
            raise TypeError(f"{values[0]!r} is not a string")
        for role, given in zip(("encoding", "errors"), values[1:]):
            if not isinstance(given, str):
                raise TypeError(f"{role} must be a string, not {given!r}")
        text = str(*values)
        made = str.__new__(cls, text)
        label(made, "value", text)
        return made

    @staticmethod
    def _generate_next_value_(name: str, start: int, count: int, last_values: list) -> str:
        return name.lower()


def unique(enumeration: EnumType) -> EnumType:
    """Refuses an enum that has aliases."""
    if aliases := list_aliases(enumeration):
        raise ValueError(f"duplicate values found in {enumeration!r}: {aliases}")
    return enumeration


def __getattr__(name: str) -> object:
    if name in ("CONTINUOUS", "NAMED_FLAGS", "UNIQUE", "EnumCheck", "verify"):
        import enum._checks as home
    elif name in __all__:
        import enum._flags as home
    else:
        raise no_attribute("enum", name)
    return getattr(home, name)
