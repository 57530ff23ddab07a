"""Addresses and masks to and from text."""


class AddressValueError(ValueError):
    """An address is malformed."""

    __module__ = "ipaddress"


class NetmaskValueError(ValueError):
    """A mask or a prefix length is malformed."""

    __module__ = "ipaddress"


_LONGEST_IPV6 = 45


def _is_decimal(text: str) -> bool:
    return text.isascii() and text.isdigit()


def _read_octet(digits: str) -> int:
    if not digits:
        raise ValueError("Empty octet not permitted")
    if not _is_decimal(digits):
        raise ValueError(f"Only decimal digits permitted in {digits!r}")
    if len(digits) > 3:
        raise ValueError(f"At most 3 characters permitted in {digits!r}")
    if digits[0] == "0" != digits:
        raise ValueError(f"Leading zeros are not permitted in {digits!r}")
    if int(digits) > 255:
        raise ValueError(f"Octet {digits} (> 255) not permitted")
    return int(digits)


def _read_ipv4(text: str) -> int:
    if text.count(".") != 3:
        raise ValueError("Expected 4 octets")
    return int.from_bytes([_read_octet(digits) for digits in text.split(".")])


def _read_group(digits: str) -> int:
    if digits.strip("0123456789abcdefABCDEF"):
        raise ValueError(f"Only hex digits permitted in {digits!r}")
    if len(digits) > 4:
        raise ValueError(f"At most 4 characters permitted in {digits!r}")
    return int(digits, 16)


def _read_ipv6(text: str) -> int:
    if text.count(":") < 2:
        raise ValueError("At least 3 parts expected")
    if text.count(":") <= 9:
        front, _, last = text.rpartition(":")
        if "." in last:
            text = f"{front}:{read_address(last, 4).to_bytes(4).hex(':', 2)}"
    if text.count(":") > 8:
        raise ValueError("At most 8 colons permitted")
    head, gap, tail = text.partition("::")
    if "::" in ":" + tail:
        raise ValueError("At most one '::' permitted")
    if not gap and text.count(":") != 7:
        raise ValueError("Exactly 8 parts expected without '::'")
    if head.startswith(":"):
        raise ValueError("Leading ':' only permitted as part of '::'")
    if (tail if gap else head).endswith(":"):
        raise ValueError("Trailing ':' only permitted as part of '::'")
    before, after = (side.split(":") if side else [] for side in (head, tail))
    omitted = 8 - len(before) - len(after)
    if gap and omitted < 1:
        raise ValueError("Expected at most 7 other parts with '::'")
    number = 0
    for digits in before + ["0"] * omitted + after:
        number = number << 16 | _read_group(digits)
    return number


def read_address(text: str, version: int) -> int:
    if not text:
        raise AddressValueError("Address cannot be empty")
    try:
        if version == 4:
            return _read_ipv4(text)
        if len(text) <= _LONGEST_IPV6:
            return _read_ipv6(text)
        if len(text) > 100:
            text = f"{text[:45]}({len(text) - 90} chars elided){text[-45:]}"
        raise ValueError(f"At most {_LONGEST_IPV6} characters expected")
    except ValueError as fault:
        raise AddressValueError(f"{fault} in {text!r}") from None


def read_prefix(mask: int | str, width: int) -> int:
    """A prefix length from itself, or in IPv4 from a network mask or a host mask."""
    if isinstance(mask, int) or _is_decimal(mask):
        if 0 <= int(mask) <= width:
            return int(mask)
    elif width == 32:
        try:
            number = _read_ipv4(mask)
        except ValueError:
            pass
        else:
            for host_bits in number ^ 0xFFFF_FFFF, number:
                if host_bits & host_bits + 1 == 0:
                    return width - host_bits.bit_length()
    raise NetmaskValueError(f"{mask!r} is not a valid netmask")


def write_ipv4(number: int) -> str:
    return f"{number >> 24}.{number >> 16 & 255}.{number >> 8 & 255}.{number & 255}"


def write_ipv6(number: int, in_full: bool) -> str:
    """The canonical form of RFC 5952, or with `in_full` one that leaves out no zero."""
    is_mapped = number >> 32 == 0xFFFF
    groups = number.to_bytes(16).hex(":", 2).split(":")[: 6 if is_mapped else 8]
    suffix = ":" + write_ipv4(number & 0xFFFF_FFFF) if is_mapped else ""
    if in_full:
        return ":".join(groups) + suffix
    text = ":".join([group.lstrip("0") or "0" for group in groups])
    for count in range(8, 1, -1):
        head, zeros, tail = f":{text}:".partition(":0" * count + ":")
        if zeros:
            return f"{head[1:]}::{tail[:-1]}{suffix}"
    return text + suffix
