"""Keyed digests, as RFC 2104 defines them."""

import hashlib

from _digests import compare_digest

__all__ = ["HMAC", "compare_digest", "digest", "new"]

_INNER_MASK = bytes([byte ^ 0x36 for byte in range(256)])
_OUTER_MASK = bytes([byte ^ 0x5C for byte in range(256)])


def _start(algorithm: object) -> object:
    if isinstance(algorithm, str):
        return hashlib.new(algorithm)
    return algorithm() if callable(algorithm) else algorithm.new()


class HMAC:
    """A keyed digest under way. `digestmod` is a name, a constructor or a module with `new`."""

    __slots__ = ("_inner", "_outer", "block_size", "digest_size")
    blocksize = 64

    def __init__(self, key: bytes, msg: bytes | None = None, digestmod: object = "") -> None:
        if not isinstance(key, (bytes, bytearray)):
            raise TypeError(f"key: expected bytes or bytearray, but got {type(key).__name__!r}")
        if not digestmod:
            raise TypeError("Missing required argument 'digestmod'.")
        self._inner, self._outer = _start(digestmod), _start(digestmod)
        self.digest_size = self._inner.digest_size
        self.block_size = getattr(self._inner, "block_size", self.blocksize)
        if len(key) > self.block_size:
            shortener = _start(digestmod)
            shortener.update(key)
            key = shortener.digest()
        block = key.ljust(self.block_size, b"\0")
        self._inner.update(block.translate(_INNER_MASK))
        self._outer.update(block.translate(_OUTER_MASK))
        if msg is not None:
            self._inner.update(msg)

    @property
    def name(self) -> str:
        return "hmac-" + self._inner.name

    def update(self, msg: bytes) -> None:
        self._inner.update(msg)

    def copy(self) -> HMAC:
        twin = object.__new__(type(self))
        twin._inner, twin._outer = self._inner.copy(), self._outer
        twin.block_size, twin.digest_size = self.block_size, self.digest_size
        return twin

    def digest(self) -> bytes:
        outer = self._outer.copy()
        outer.update(self._inner.digest())
        return outer.digest()

    def hexdigest(self) -> str:
        return self.digest().hex()


def new(key: bytes, msg: bytes | None = None, digestmod: object = "") -> HMAC:
    return HMAC(key, msg, digestmod)


def digest(key: bytes, msg: bytes, digest: object) -> bytes:
    """The keyed digest of one message."""
    return HMAC(key, msg, digest).digest()
