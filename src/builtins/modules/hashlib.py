"""Message digests and key derivation."""

from _armor import as_bytes
from _core import MISSING
from _digests import (
    derive_key,
    md5,
    sha1,
    sha3_224,
    sha3_256,
    sha3_384,
    sha3_512,
    sha224,
    sha256,
    sha384,
    sha512,
    shake_128,
    shake_256,
    start_blake2,
    start_named,
)

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import BinaryIO

__all__ = [
    "algorithms_available",
    "algorithms_guaranteed",
    "blake2b",
    "blake2s",
    "file_digest",
    "md5",
    "new",
    "pbkdf2_hmac",
    "sha1",
    "sha3_224",
    "sha3_256",
    "sha3_384",
    "sha3_512",
    "sha224",
    "sha256",
    "sha384",
    "sha512",
    "shake_128",
    "shake_256",
]

algorithms_guaranteed = {name for name in __all__ if name.startswith(("blake", "md", "sha"))}
algorithms_available = algorithms_guaranteed | {"sha512_224", "sha512_256"}


def _without_punctuation(name: str) -> str:
    return name.lower().replace("-", "").replace("_", "").replace("/", "")


_NAMES = {_without_punctuation(name): name for name in algorithms_available}


def _describe(digest: object) -> str:
    kind = "HASH" if digest.digest_size else "HASHXOF"
    return f"<{digest.name} _hashlib.{kind} object @ {id(digest):#x}>"


def _field(value: int, size: int, name: str) -> bytes:
    if value < 0:
        raise ValueError("Cannot convert negative int")
    if value >> 8 * size:
        raise OverflowError(f"{name} is too large")
    return value.to_bytes(size, "little")


def _padded(value: bytes, size: int, name: str) -> bytes:
    value = as_bytes(value)
    if len(value) > size:
        raise ValueError(f"maximum {name} length is {size} bytes")
    return value.ljust(size, b"\0")


class _Blake2:
    __slots__ = ("_state",)

    def __init__(
        self,
        data: bytes = MISSING,
        *,
        digest_size: int = MISSING,
        key: bytes = b"",
        salt: bytes = b"",
        person: bytes = b"",
        fanout: int = 1,
        depth: int = 1,
        leaf_size: int = 0,
        node_offset: int = 0,
        node_depth: int = 0,
        inner_size: int = 0,
        last_node: bool = False,
        usedforsecurity: bool = True,
        string: bytes = b"",
    ) -> None:
        most = self.MAX_DIGEST_SIZE
        size = most if digest_size is MISSING else digest_size
        if not 1 <= size <= most:
            raise ValueError(
                f"digest_size for {self.name.capitalize()} must be between 1 and {most} bytes, "
                f"here it is {size}"
            )
        for name, value, least in (
            ("fanout", fanout, 0),
            ("depth", depth, 1),
            ("node_depth", node_depth, 0),
        ):
            if not least <= value <= 255:
                raise ValueError(f"{name} must be between {least} and 255")
        if not 0 <= inner_size <= most:
            raise ValueError(f"inner_size must be between 0 and is {most}")
        key_block = _padded(key, most, "key") + bytes(most)
        shape = (
            bytes((size, len(key), fanout, depth))
            + _field(leaf_size, 4, "leaf_size")
            + _field(node_offset, 8 if most == 64 else 6, "node_offset")
            + bytes((node_depth, inner_size))
        )
        flavour = _padded(salt, self.SALT_SIZE, "salt") + _padded(
            person, self.PERSON_SIZE, "person"
        )
        self._state = start_blake2(shape.ljust(most // 2, b"\0") + flavour, last_node)
        if key:
            self._state.update(key_block)
        self._state.update(string if data is MISSING else data)

    @property
    def digest_size(self) -> int:
        return self._state.digest_size

    def update(self, data: bytes, /) -> None:
        self._state.update(data)

    def digest(self) -> bytes:
        return self._state.digest()

    def hexdigest(self) -> str:
        return self._state.hexdigest()

    def copy(self) -> _Blake2:
        twin = object.__new__(type(self))
        twin._state = self._state.copy()
        return twin


class blake2b(_Blake2):
    """BLAKE2 with 64-bit words."""

    __slots__ = ()
    name = "blake2b"
    block_size = 128
    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 64
    SALT_SIZE = PERSON_SIZE = 16


class blake2s(_Blake2):
    """BLAKE2 with 32-bit words."""

    __slots__ = ()
    name = "blake2s"
    block_size = 64
    MAX_DIGEST_SIZE = MAX_KEY_SIZE = 32
    SALT_SIZE = PERSON_SIZE = 8


def new(
    name: str, data: bytes = MISSING, *, usedforsecurity: bool = True, **options: object
) -> object:
    """A digest by the name of its algorithm."""
    if not isinstance(name, str):
        raise TypeError(f"new() argument 'name' must be str, not {type(name).__name__}")
    if name not in algorithms_available:
        name = _NAMES.get(_without_punctuation(name), name)
    if name in ("blake2b", "blake2s"):
        return (blake2b if name == "blake2b" else blake2s)(data, **options)
    string = options.pop("string") if "string" in options else MISSING
    for keyword in options:
        raise TypeError(f"new() got an unexpected keyword argument {keyword!r}")
    return start_named(name, data, string)


def pbkdf2_hmac(
    hash_name: str, password: bytes, salt: bytes, iterations: int, dklen: int | None = None
) -> bytes:
    """A key of `dklen` bytes, stretched from a password as RFC 8018 says."""
    from hmac import HMAC

    name = new(hash_name).name
    keyed = HMAC(as_bytes(password), None, lambda: start_named(name))
    size = keyed.digest_size if dklen is None else dklen
    return derive_key(keyed._inner, keyed._outer, salt, iterations, size)


def file_digest(fileobj: BinaryIO, digest: str | Callable, /) -> object:
    """The digest of a binary stream. `digest` is an algorithm's name or its constructor."""
    state = new(digest) if isinstance(digest, str) else digest()
    read = getattr(fileobj, "getvalue", None) or getattr(fileobj, "read", None)
    if read is None or isinstance(content := read(), str):
        raise ValueError(f"'{fileobj!r}' is not a file-like object in binary reading mode.")
    state.update(content)
    return state
