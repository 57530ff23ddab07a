"""Single addresses, and what they share with networks."""

from ipaddress._notation import AddressValueError, read_address, write_ipv4, write_ipv6

type Ranges = tuple[tuple[int, int], ...]


def _ranges(blocks: str) -> Ranges:
    """The first and last address of each block."""
    ranges = []
    for block in blocks.split():
        address, prefix = block.split("/")
        version, width = (6, 128) if ":" in address else (4, 32)
        first = read_address(address, version)
        ranges.append((first, first + (1 << width - int(prefix)) - 1))
    return tuple(ranges)


# From IANA's registries of special-purpose addresses, by IP version. "private" is what they call
# not globally reachable, and "public" has the exceptions inside those blocks.
_BLOCKS = {
    4: {
        "private": _ranges(
            "0.0.0.0/8 10.0.0.0/8 127.0.0.0/8 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 "
            "192.0.2.0/24 192.168.0.0/16 198.18.0.0/15 198.51.100.0/24 203.0.113.0/24 240.0.0.0/4"
        ),
        "public": _ranges("192.0.0.9/32 192.0.0.10/32"),
        "shared": _ranges("100.64.0.0/10"),
        "multicast": _ranges("224.0.0.0/4"),
        "reserved": _ranges("240.0.0.0/4"),
        "loopback": _ranges("127.0.0.0/8"),
        "link local": _ranges("169.254.0.0/16"),
        "unspecified": _ranges("0.0.0.0/32"),
    },
    6: {
        "private": _ranges(
            "::/128 ::1/128 ::ffff:0:0/96 64:ff9b:1::/48 100::/64 2001::/23 2001:db8::/32 "
            "2002::/16 3fff::/20 fc00::/7 fe80::/10"
        ),
        "public": _ranges(
            "2001:1::1/128 2001:1::2/128 2001:3::/32 2001:4:112::/48 2001:20::/28 2001:30::/28"
        ),
        "shared": (),
        "multicast": _ranges("ff00::/8"),
        "reserved": _ranges("::/3 4000::/2 8000::/2 c000::/3 e000::/4 f000::/5 f800::/6 fe00::/9"),
        "loopback": _ranges("::1/128"),
        "link local": _ranges("fe80::/10"),
        "site local": _ranges("fec0::/10"),
        "unspecified": _ranges("::/128"),
    },
}


def lies_in(kind: str, version: int, first: int, last: int) -> bool:
    """Whether one block of that kind holds all from `first` to `last`."""
    return any(low <= first and last <= high for low, high in _BLOCKS[version][kind])


def check_versions(first: Entity, second: Entity) -> None:
    if first.version != second.version:
        raise TypeError(f"{first} and {second} are not of the same version")


class Entity:
    """An address, an interface or a network. Subclasses have `_kind`, `_rank` and `_is`."""

    __slots__ = ()

    def __repr__(self) -> str:
        return f"{type(self).__name__}({str(self)!r})"

    def __reduce__(self) -> tuple[object, ...]:
        return type(self), (str(self),)

    def _is_like(self, other: object) -> bool:
        return isinstance(other, Entity) and self._kind == other._kind

    def __eq__(self, other: object) -> bool:
        return self._identity() == other._identity() if self._is_like(other) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._identity())

    def __lt__(self, other: Entity) -> bool:
        if not self._is_like(other):
            return NotImplemented
        check_versions(self, other)
        return self._rank() < other._rank()

    def __le__(self, other: Entity) -> bool:
        return self < other or self == other if self._is_like(other) else NotImplemented

    def __gt__(self, other: Entity) -> bool:
        return not self <= other if self._is_like(other) else NotImplemented

    def __ge__(self, other: Entity) -> bool:
        return not self < other if self._is_like(other) else NotImplemented

    compressed = property(str)
    is_multicast = property(lambda self: self._is("multicast"))
    is_reserved = property(lambda self: self._is("reserved"))
    is_loopback = property(lambda self: self._is("loopback"))
    is_link_local = property(lambda self: self._is("link local"))
    is_unspecified = property(lambda self: self._is("unspecified"))
    is_global = property(lambda self: not self.is_private and not self._is("shared"))


class Address(Entity):
    __slots__ = ("_ip", "_scope")
    _kind = "address"

    def __init__(self, address: object) -> None:
        self._scope = None
        if isinstance(address, int):
            if address >> self.max_prefixlen:
                bound = "< 0" if address < 0 else f">= 2**{self.max_prefixlen}"
                raise self._refusal(f"{address} ({bound})")
            self._ip = address
        elif isinstance(address, bytes):
            if len(address) != self.max_prefixlen // 8:
                raise self._refusal(
                    f"{address!r} (len {len(address)} != {self.max_prefixlen // 8})"
                )
            self._ip = int.from_bytes(address)
        else:
            text = str(address)
            if "/" in text:
                raise AddressValueError(f"Unexpected '/' in {address!r}")
            if self.version == 6 and "%" in text:
                if text.count("%") > 1 or text.endswith("%"):
                    raise AddressValueError(f'Invalid IPv6 address: "{text!r}"')
                text, self._scope = text.split("%")
            self._ip = read_address(text, self.version)

    def _refusal(self, what: str) -> AddressValueError:
        return AddressValueError(f"{what} is not permitted as an IPv{self.version} address")

    def _rank(self) -> tuple[int, ...]:
        return -1, -1, self._ip

    def _identity(self) -> tuple[object, ...]:
        return self.version, *self._rank(), self._scope

    def _is(self, kind: str) -> bool:
        return lies_in(kind, self.version, self._ip, self._ip)

    def __int__(self) -> int:
        return self._ip

    def __add__(self, other: int) -> Address:
        return type(self)(self._ip + other) if isinstance(other, int) else NotImplemented

    def __sub__(self, other: int) -> Address:
        return type(self)(self._ip - other) if isinstance(other, int) else NotImplemented

    def __format__(self, spec: str) -> str:
        """As a string, or with b, x, X or n as a number of full width."""
        if spec[-1:] in "s":
            return format(str(self), spec)
        flags, code = spec[:-1], spec[-1]
        if flags not in ("", "#", "_", "#_") or code not in "bxXn":
            raise TypeError(f"unsupported format string passed to {type(self).__name__}.__format__")
        if code == "n":
            code = "b" if self.version == 4 else "x"
        digits = self.max_prefixlen // (1 if code == "b" else 4)
        width = digits + ("_" in flags) * (digits // 4 - 1)
        return ("0" + code) * ("#" in flags) + format(
            self._ip, f"0{width}{flags.lstrip('#')}{code}"
        )

    @property
    def packed(self) -> bytes:
        return self._ip.to_bytes(self.max_prefixlen // 8)

    @property
    def is_private(self) -> bool:
        return self._is("private") and not self._is("public")


class IPv4Address(Address):
    """From dotted decimal text, an int or four bytes."""

    __module__ = "ipaddress"
    __slots__ = ()
    version = 4
    max_prefixlen = 32

    def __str__(self) -> str:
        return write_ipv4(self._ip)

    exploded = property(str)

    @property
    def reverse_pointer(self) -> str:
        return ".".join(map(str, self.packed[::-1])) + ".in-addr.arpa"

    @property
    def ipv6_mapped(self) -> IPv6Address:
        return IPv6Address(0xFFFF << 32 | self._ip)


def _ipv4_at(number: int, shift: int) -> IPv4Address:
    return IPv4Address(number >> shift & 0xFFFF_FFFF)


class IPv6Address(Address):
    """From text with an optional %scope, an int or sixteen bytes."""

    __module__ = "ipaddress"
    __slots__ = ()
    version = 6
    max_prefixlen = 128

    def __str__(self) -> str:
        text = write_ipv6(self._ip, in_full=False)
        return f"{text}%{self._scope}" if self._scope else text

    def _is(self, kind: str) -> bool:
        mapped = self.ipv4_mapped
        return super()._is(kind) if mapped is None or kind == "site local" else mapped._is(kind)

    scope_id = property(lambda self: self._scope)
    is_site_local = property(lambda self: self._is("site local"))

    @property
    def exploded(self) -> str:
        return write_ipv6(self._ip, in_full=True)

    @property
    def reverse_pointer(self) -> str:
        return ".".join(self.packed.hex()[::-1]) + ".ip6.arpa"

    @property
    def ipv4_mapped(self) -> IPv4Address | None:
        return _ipv4_at(self._ip, 0) if self._ip >> 32 == 0xFFFF else None

    @property
    def sixtofour(self) -> IPv4Address | None:
        return _ipv4_at(self._ip, 80) if self._ip >> 112 == 0x2002 else None

    @property
    def teredo(self) -> tuple[IPv4Address, IPv4Address] | None:
        """The server and the client."""
        if self._ip >> 96 != 0x2001_0000:
            return None
        return _ipv4_at(self._ip, 64), _ipv4_at(~self._ip, 0)
