"""IPv4 and IPv6 addresses, networks and interfaces."""

from ipaddress._addresses import Address, IPv4Address, IPv6Address, check_versions
from ipaddress._networks import (
    NETWORK_CLASSES,
    IPv4Interface,
    IPv4Network,
    IPv6Interface,
    IPv6Network,
    Network,
)
from ipaddress._notation import AddressValueError, NetmaskValueError

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

__all__ = [
    "IPV4LENGTH",
    "IPV6LENGTH",
    "AddressValueError",
    "IPv4Address",
    "IPv4Interface",
    "IPv4Network",
    "IPv6Address",
    "IPv6Interface",
    "IPv6Network",
    "NetmaskValueError",
    "collapse_addresses",
    "get_mixed_type_key",
    "ip_address",
    "ip_interface",
    "ip_network",
    "summarize_address_range",
    "v4_int_to_packed",
    "v6_int_to_packed",
]

IPV4LENGTH = 32
IPV6LENGTH = 128


def _in_either_version(
    classes: tuple[type, type], noun: str, address: object, *options: bool
) -> object:
    for cls in classes:
        try:
            return cls(address, *options)
        except AddressValueError, NetmaskValueError:
            continue
    raise ValueError(f"{address!r} does not appear to be an IPv4 or IPv6 {noun}")


def ip_address(address: object) -> IPv4Address | IPv6Address:
    return _in_either_version((IPv4Address, IPv6Address), "address", address)


def ip_network(address: object, strict: bool = True) -> IPv4Network | IPv6Network:
    return _in_either_version((IPv4Network, IPv6Network), "network", address, strict)


def ip_interface(address: object) -> IPv4Interface | IPv6Interface:
    return _in_either_version((IPv4Interface, IPv6Interface), "interface", address)


def _packed(number: int, size: int, version: int) -> bytes:
    if number >> 8 * size:
        raise ValueError(f"Address negative or too large for IPv{version}")
    return number.to_bytes(size)


def v4_int_to_packed(address: int) -> bytes:
    return _packed(address, 4, 4)


def v6_int_to_packed(address: int) -> bytes:
    return _packed(address, 16, 6)


def _cover(version: int, first: int, last: int) -> Iterator[IPv4Network | IPv6Network]:
    cls = NETWORK_CLASSES[version]
    while first <= last:
        size = 1 << (last - first + 1).bit_length() - 1
        if first:
            size = min(size, first & -first)
        yield cls((first, cls.max_prefixlen + 1 - size.bit_length()))
        first += size


def summarize_address_range(first: Address, last: Address) -> Iterator[IPv4Network | IPv6Network]:
    """Yields the fewest networks that hold exactly the addresses from `first` to `last`."""
    if not isinstance(first, Address) or not isinstance(last, Address):
        raise TypeError("first and last must be IP addresses, not networks")
    check_versions(first, last)
    if first > last:
        raise ValueError("last IP address must be greater than first")
    yield from _cover(first.version, int(first), int(last))


def collapse_addresses(addresses: Iterable) -> Iterator[IPv4Network | IPv6Network]:
    """The fewest networks that hold exactly the given addresses and networks, in order."""
    items = list(addresses)
    for item in items:
        check_versions(item, items[0])
    spans = [
        (item._first, item._last) if isinstance(item, Network) else (item._ip, item._ip)
        for item in items
    ]
    merged = []
    for first, last in sorted(spans):
        if merged and first <= merged[-1][1] + 1:
            merged[-1][1] = max(merged[-1][1], last)
        else:
            merged.append([first, last])
    return (network for span in merged for network in _cover(items[0].version, *span))


def get_mixed_type_key(obj: object) -> tuple[object, ...]:
    """A sort key under which addresses and networks can be compared."""
    if isinstance(obj, Network):
        return obj.version, obj.network_address, obj.netmask
    return (obj.version, obj) if isinstance(obj, Address) else NotImplemented
