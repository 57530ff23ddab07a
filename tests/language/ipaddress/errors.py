from ipaddress import IPv4Address, IPv4Network, IPv6Address, ip_address

for attempt in (
    lambda: ip_address("nowhere"),
    lambda: IPv4Address("1.2.3"),
    lambda: IPv4Address("1.02.3.4"),
    lambda: IPv4Address("1.256.3.4"),
    lambda: IPv4Address(2**32),
    lambda: IPv6Address("::1::"),
    lambda: IPv6Address("1:2:3"),
    lambda: IPv6Address("::g"),
    lambda: IPv4Network("1.1.1.1/8"),
    lambda: IPv4Network("1.0.0.0/33"),
    lambda: IPv4Network("1.0.0.0/8").supernet(9),
    lambda: IPv4Address(1) < IPv6Address(1),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
