"""Values to and from bytes, laid out as a format string says."""

from _struct import Struct, calcsize, iter_unpack, pack, pack_into, unpack, unpack_from

__all__ = [
    "Struct",
    "calcsize",
    "error",
    "iter_unpack",
    "pack",
    "pack_into",
    "unpack",
    "unpack_from",
]


class error(Exception):
    """A format is malformed, or does not suit its values or its buffer."""
