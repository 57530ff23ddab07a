"""Universally unique identifiers, as RFC 9562 defines them."""

from _core import no_attribute, state
from _digests import md5, sha1
from _host import entropy, now

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = [
    "MAX",
    "NAMESPACE_DNS",
    "NAMESPACE_OID",
    "NAMESPACE_URL",
    "NAMESPACE_X500",
    "NIL",
    "RESERVED_FUTURE",
    "RESERVED_MICROSOFT",
    "RESERVED_NCS",
    "RFC_4122",
    "UUID",
    "SafeUUID",  # noqa: F822
    "getnode",
    "uuid1",
    "uuid3",
    "uuid4",
    "uuid5",
    "uuid6",
    "uuid7",
    "uuid8",
]

RESERVED_NCS = "reserved for NCS compatibility"
RFC_4122 = "specified in RFC 4122"
RESERVED_MICROSOFT = "reserved for Microsoft compatibility"
RESERVED_FUTURE = "reserved for future definition"

_FIELD_WIDTHS = (32, 16, 16, 8, 8, 48)
_TICKS_FROM_1582_TO_1970 = 141_427 * 86_400 * 10**7

# UUID has parameters and attributes that hide these two.
_int, _bytes = int, bytes


def __getattr__(name: str) -> object:
    """SafeUUID needs enum, which most scripts can do without."""
    if name == "SafeUUID":
        from _uuid_safety import SafeUUID

        return SafeUUID
    raise no_attribute("uuid", name)


def _swap_byte_order(data: bytes) -> bytes:
    return data[3::-1] + data[5:3:-1] + data[7:5:-1] + data[8:]


def _sixteen(data: bytes, name: str) -> bytes:
    if len(data) != 16:
        raise ValueError(f"{name} is not a 16-char string")
    return data


def _parse(text: str) -> int:
    digits = text.replace("urn:", "").replace("uuid:", "").strip("{}").replace("-", "")
    if len(digits) != 32:
        raise ValueError("badly formed hexadecimal UUID string")
    return int(digits, 16)


def _join_fields(fields: tuple[int, ...]) -> int:
    if len(fields) != 6:
        raise ValueError("fields is not a 6-tuple")
    number = 0
    for position, (field, width) in enumerate(zip(fields, _FIELD_WIDTHS), 1):
        if not 0 <= field < 1 << width:
            article = "an" if width == 8 else "a"
            raise ValueError(f"field {position} out of range (need {article} {width}-bit value)")
        number = number << width | field
    return number


def _bits(shift: int, width: int) -> property:
    return property(lambda self: self.int >> shift & (1 << width) - 1)


class UUID:
    """An immutable 128-bit identifier, made from exactly one of its five forms."""

    __slots__ = ("_safety", "int")

    def __init__(
        self,
        hex: str | None = None,
        bytes: _bytes | None = None,
        bytes_le: _bytes | None = None,
        fields: tuple[_int, ...] | None = None,
        int: _int | None = None,
        version: _int | None = None,
        *,
        is_safe: object = None,
    ) -> None:
        if (hex, bytes, bytes_le, fields, int).count(None) != 4:
            raise TypeError(
                "one of the hex, bytes, bytes_le, fields, or int arguments must be given"
            )
        if hex is not None:
            int = _parse(hex)
        elif bytes is not None:
            int = _int.from_bytes(_sixteen(bytes, "bytes"))
        elif bytes_le is not None:
            int = _int.from_bytes(_swap_byte_order(_sixteen(bytes_le, "bytes_le")))
        elif fields is not None:
            int = _join_fields(fields)
        if not 0 <= int < 1 << 128:
            raise ValueError("int is out of range (need a 128-bit value)")
        if version is not None:
            if not 1 <= version <= 8:
                raise ValueError("illegal version number")
            int = int & ~(15 << 76 | 3 << 62) | version << 76 | 2 << 62
        object.__setattr__(self, "int", int)
        object.__setattr__(self, "_safety", is_safe)

    def __setattr__(self, name: str, value: object) -> None:
        raise TypeError("UUID objects are immutable")

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (self.hex,)

    def __eq__(self, other: object) -> bool:
        return self.int == other.int if isinstance(other, UUID) else NotImplemented

    def __lt__(self, other: UUID) -> bool:
        return self.int < other.int if isinstance(other, UUID) else NotImplemented

    def __le__(self, other: UUID) -> bool:
        return self.int <= other.int if isinstance(other, UUID) else NotImplemented

    def __hash__(self) -> _int:
        return hash(self.int)

    def __int__(self) -> _int:
        return self.int

    def __str__(self) -> str:
        digits = self.hex
        return f"{digits[:8]}-{digits[8:12]}-{digits[12:16]}-{digits[16:20]}-{digits[20:]}"

    def __repr__(self) -> str:
        return f"{type(self).__name__}('{self}')"

    time_low = _bits(96, 32)
    time_mid = _bits(80, 16)
    time_hi_version = _bits(64, 16)
    clock_seq_hi_variant = _bits(56, 8)
    clock_seq_low = _bits(48, 8)
    clock_seq = _bits(48, 14)
    node = _bits(0, 48)

    @property
    def bytes(self) -> _bytes:
        return self.int.to_bytes(16)

    @property
    def bytes_le(self) -> _bytes:
        return _swap_byte_order(self.bytes)

    @property
    def hex(self) -> str:
        return self.int.to_bytes(16).hex()

    @property
    def urn(self) -> str:
        return f"urn:uuid:{self}"

    @property
    def fields(self) -> tuple[_int, ...]:
        times = self.time_low, self.time_mid, self.time_hi_version
        return *times, self.clock_seq_hi_variant, self.clock_seq_low, self.node

    @property
    def time(self) -> _int:
        """Milliseconds since 1970 in version 7, and otherwise ticks of 100 ns since 1582."""
        last = self.time_hi_version & 0xFFF
        if self.version == 7:
            return self.int >> 80
        if self.version == 6:
            return self.int >> 80 << 12 | last
        return last << 48 | self.time_mid << 32 | self.time_low

    @property
    def variant(self) -> str:
        marker = self.int >> 61 & 7
        if marker < 6:
            return RESERVED_NCS if marker < 4 else RFC_4122
        return RESERVED_MICROSOFT if marker == 6 else RESERVED_FUTURE

    @property
    def version(self) -> _int | None:
        return self.int >> 76 & 15 if self.variant == RFC_4122 else None

    @property
    def is_safe(self) -> object:
        return self._safety or __getattr__("SafeUUID").unknown


def _random_bits(width: int) -> int:
    return int.from_bytes(entropy((width + 7) // 8)) & (1 << width) - 1


def _given_or_random(value: int | None, width: int) -> int:
    return _random_bits(width) if value is None else value & (1 << width) - 1


def _ascending(owner: object, proposal: int) -> int:
    """`proposal`, or if that is no greater than the previous answer for `owner`, one more than it."""
    own = state(owner)
    own["latest"] = max(proposal, own.get("latest", -1) + 1)
    return own["latest"]


def getnode() -> int:
    """This sandbox's stand-in for a hardware address: random, with the multicast bit set."""
    own = state(getnode)
    if not own:
        own["node"] = _random_bits(48) | 1 << 40
    return own["node"]


def _ticks() -> int:
    return _ascending(_ticks, now() // 100 + _TICKS_FROM_1582_TO_1970)


def uuid1(node: int | None = None, clock_seq: int | None = None) -> UUID:
    """From the time, a clock sequence and a node."""
    ticks = _ticks()
    times = ticks & 0xFFFF_FFFF, ticks >> 32 & 0xFFFF, ticks >> 48 & 0xFFF
    sequence = divmod(_given_or_random(clock_seq, 14), 256)
    return UUID(fields=(*times, *sequence, getnode() if node is None else node), version=1)


def uuid6(node: int | None = None, clock_seq: int | None = None) -> UUID:
    """As `uuid1`, but laid out to sort by time."""
    high, low = divmod(_ticks(), 1 << 12)
    node = _given_or_random(getnode() if node is None else node, 48)
    return UUID(
        int=high << 80 | low << 64 | _given_or_random(clock_seq, 14) << 48 | node, version=6
    )


def _from_name(algorithm: Callable, namespace: UUID, name: str | bytes, version: int) -> UUID:
    message = namespace.bytes + (name.encode() if isinstance(name, str) else name)
    return UUID(bytes=algorithm(message).digest()[:16], version=version)


def uuid3(namespace: UUID, name: str | bytes) -> UUID:
    """From the MD5 digest of a name."""
    return _from_name(md5, namespace, name, 3)


def uuid5(namespace: UUID, name: str | bytes) -> UUID:
    """From the SHA-1 digest of a name."""
    return _from_name(sha1, namespace, name, 5)


def uuid4() -> UUID:
    """At random."""
    return UUID(bytes=entropy(16), version=4)


def uuid7() -> UUID:
    """From the time in milliseconds and a 42-bit counter. Each is greater than the one before."""
    stamp = _ascending(uuid7, now() // 10**6 << 42 | _random_bits(41))
    milliseconds, high, low = (
        stamp >> 42 & (1 << 48) - 1,
        stamp >> 30 & 0xFFF,
        stamp & (1 << 30) - 1,
    )
    return UUID(int=milliseconds << 80 | high << 64 | low << 32 | _random_bits(32), version=7)


def uuid8(a: int | None = None, b: int | None = None, c: int | None = None) -> UUID:
    """From blocks of 48, 12 and 62 bits, each random unless given."""
    number = _given_or_random(a, 48) << 80 | _given_or_random(b, 12) << 64 | _given_or_random(c, 62)
    return UUID(int=number, version=8)


NAMESPACE_DNS = UUID("6ba7b810-9dad-11d1-80b4-00c04fd430c8")
NAMESPACE_URL = UUID("6ba7b811-9dad-11d1-80b4-00c04fd430c8")
NAMESPACE_OID = UUID("6ba7b812-9dad-11d1-80b4-00c04fd430c8")
NAMESPACE_X500 = UUID("6ba7b814-9dad-11d1-80b4-00c04fd430c8")
NIL = UUID(int=0)
MAX = UUID(int=(1 << 128) - 1)
