"""Networks, and interfaces: addresses that know their network."""

from ipaddress._addresses import Address, Entity, IPv4Address, IPv6Address, check_versions, lies_in
from ipaddress._notation import AddressValueError, read_prefix

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator


def _address_and_mask(given: object, width: int) -> tuple[object, int | str]:
    if isinstance(given, (int, bytes)):
        return given, width
    parts = given if isinstance(given, tuple) else str(given).split("/")
    if len(parts) > 2:
        raise AddressValueError(f"Only one '/' permitted in {given!r}")
    return parts[0], parts[1] if len(parts) == 2 else width


class _Masked:
    """The ways to write an address with its mask. Subclasses have `_base` and `_prefix`."""

    def __str__(self) -> str:
        return f"{self._base}/{self._prefix}"

    @property
    def _host_bits(self) -> int:
        return (1 << self.max_prefixlen - self._prefix) - 1

    hostmask = property(lambda self: type(self._base)(self._host_bits))
    netmask = property(
        lambda self: type(self._base)((1 << self.max_prefixlen) - 1 - self._host_bits)
    )
    exploded = property(lambda self: f"{self._base.exploded}/{self._prefix}")
    with_prefixlen = property(str)
    with_netmask = property(lambda self: f"{self._base}/{self.netmask}")
    with_hostmask = property(lambda self: f"{self._base}/{self.hostmask}")


class Network(_Masked, Entity):
    _kind = "network"

    def __init__(self, address: object, strict: bool = True) -> None:
        base, mask = _address_and_mask(address, self.max_prefixlen)
        self._base = self._address_class(base)
        self._prefix = read_prefix(mask, self.max_prefixlen)
        self._first = self._base._ip & ~self._host_bits
        self._last = self._first | self._host_bits
        if self._first != self._base._ip:
            if strict:
                raise ValueError(f"{self} has host bits set")
            self._base = self._address_class(self._first)

    def _rank(self) -> tuple[int, int]:
        return self._first, self._prefix

    def _identity(self) -> tuple[object, ...]:
        return self.version, self._first, self._prefix, self._base._scope

    def _is(self, kind: str) -> bool:
        return self._base._is(kind) and self.broadcast_address._is(kind)

    network_address = property(lambda self: self._base)
    broadcast_address = property(lambda self: self._address_class(self._last))
    prefixlen = property(lambda self: self._prefix)
    num_addresses = property(lambda self: self._last - self._first + 1)

    @property
    def is_private(self) -> bool:
        ends = self._first, self._last
        has_public_end = any(lies_in("public", self.version, end, end) for end in ends)
        return lies_in("private", self.version, *ends) and not has_public_end

    def __iter__(self) -> Iterator:
        return map(self._address_class, range(self._first, self._last + 1))

    def __getitem__(self, index: int) -> Address:
        if not -self.num_addresses <= index < self.num_addresses:
            raise IndexError("address out of range")
        return self._address_class(self._first + index % self.num_addresses)

    def __contains__(self, other: Address) -> bool:
        is_comparable = self.version == other.version and not isinstance(other, Network)
        return is_comparable and self._first <= other._ip <= self._last

    def hosts(self) -> Iterator:
        """The addresses but for the first, and in IPv4 the last. A network of one or two keeps all."""
        if self.num_addresses <= 2:
            return iter(self)
        return map(self._address_class, range(self._first + 1, self._last + (self.version == 6)))

    def overlaps(self, other: Network) -> bool:
        return (
            self.version == other.version
            and self._first <= other._last
            and other._first <= self._last
        )

    def subnet_of(self, other: Network) -> bool:
        return _is_within(self, other)

    def supernet_of(self, other: Network) -> bool:
        return _is_within(other, self)

    def compare_networks(self, other: Network) -> int:
        if self.version != other.version:
            raise TypeError(f"{self} and {other} are not of the same type")
        return (other < self) - (self < other)

    def _distance(self, prefixlen_diff: int, new_prefix: int | None, direction: int) -> int:
        if new_prefix is None:
            return prefixlen_diff
        distance = (new_prefix - self._prefix) * direction
        if distance < 0:
            raise ValueError(f"new prefix must be {'longer' if direction > 0 else 'shorter'}")
        if prefixlen_diff != 1:
            raise ValueError("cannot set prefixlen_diff and new_prefix")
        return distance

    def subnets(self, prefixlen_diff: int = 1, new_prefix: int | None = None) -> Iterator[Network]:
        """Yields the equal parts of this network."""
        if self._prefix == self.max_prefixlen:
            yield self
            return
        prefix = self._prefix + self._distance(prefixlen_diff, new_prefix, 1)
        if prefix < self._prefix:
            raise ValueError("prefix length diff must be > 0")
        if prefix > self.max_prefixlen:
            raise ValueError(f"prefix length diff {prefix} is invalid for netblock {self}")
        for first in range(self._first, self._last + 1, 1 << self.max_prefixlen - prefix):
            yield type(self)((first, prefix))

    def supernet(self, prefixlen_diff: int = 1, new_prefix: int | None = None) -> Network:
        """The network with a shorter prefix that holds this one."""
        if self._prefix == 0:
            return self
        distance = self._distance(prefixlen_diff, new_prefix, -1)
        if distance > self._prefix:
            raise ValueError(
                f"current prefixlen is {self._prefix}, cannot have a prefixlen_diff of {distance}"
            )
        return type(self)((self._first, self._prefix - distance), strict=False)

    def address_exclude(self, other: Network) -> Iterator[Network]:
        """Yields the networks that are left when `other` is taken out, the largest first."""
        check_versions(self, other)
        if not isinstance(other, Network):
            raise TypeError(f"{other} is not a network object")
        if not _is_within(other, self):
            raise ValueError(f"{other} not contained in {self}")
        for prefix in range(self._prefix + 1, other._prefix + 1):
            sibling = other._first ^ 1 << self.max_prefixlen - prefix
            yield type(self)((sibling, prefix), strict=False)


def _is_within(inner: Network, outer: Network) -> bool:
    if isinstance(inner, Entity) and isinstance(outer, Entity):
        check_versions(inner, outer)
    if not isinstance(inner, Network) or not isinstance(outer, Network):
        raise TypeError(f"Unable to test subnet containment between {inner} and {outer}")
    return outer._first <= inner._first and inner._last <= outer._last


class IPv4Network(Network):
    """From "address/mask", an (address, mask) pair, or one address."""

    __module__ = "ipaddress"
    _address_class = IPv4Address
    version = 4
    max_prefixlen = 32


class IPv6Network(Network):
    """From "address/prefix", an (address, prefix) pair, or one address."""

    __module__ = "ipaddress"
    _address_class = IPv6Address
    version = 6
    max_prefixlen = 128
    is_site_local = property(lambda self: self._is("site local"))
    is_global = property(lambda self: not self.is_private)


NETWORK_CLASSES = {4: IPv4Network, 6: IPv6Network}


class _Interface(_Masked):
    def __init__(self, address: object) -> None:
        base, mask = _address_and_mask(address, self.max_prefixlen)
        network_class = NETWORK_CLASSES[self.version]
        self._base = network_class._address_class(base)
        self._ip, self._scope = self._base._ip, self._base._scope
        self.network = network_class((self._ip, mask), strict=False)
        self._prefix = self.network.prefixlen

    def _rank(self) -> tuple[int, ...]:
        return *self.network._rank(), self._ip

    ip = property(lambda self: type(self._base)(self._ip))
    is_unspecified = property(lambda self: self._is("unspecified") and self.network.is_unspecified)


class IPv4Interface(_Interface, IPv4Address):
    """An IPv4 address together with its network."""

    __module__ = "ipaddress"


class IPv6Interface(_Interface, IPv6Address):
    """An IPv6 address together with its network."""

    __module__ = "ipaddress"
    is_loopback = property(lambda self: self._is("loopback") and self.network.is_loopback)
