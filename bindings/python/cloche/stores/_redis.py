"""A store in Redis. A record is a hash with the fields `version` and `data`."""

import builtins
import contextlib
import math
import os
import re
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from cloche.stores._protocol import check_seconds, conflict

if TYPE_CHECKING:
    from redis import Redis

_TIMEOUT_SECONDS = 30

# The client sends a command again if its reply is lost, so a save that is in place has succeeded.
_SAVE = """
local version = redis.call('HGET', KEYS[1], 'version') or ''
if version == ARGV[2] then return 1 end
if version ~= ARGV[1] then return 0 end
redis.call('HSET', KEYS[1], 'version', ARGV[2], 'data', ARGV[3])
if ARGV[4] == '' then redis.call('PERSIST', KEYS[1]) else redis.call('PEXPIRE', KEYS[1], ARGV[4]) end
return 1
"""
_DELETE = """
local version = redis.call('HGET', KEYS[1], 'version')
if version and version ~= ARGV[1] then return 0 end
redis.call('DEL', KEYS[1])
return 1
"""


@contextlib.contextmanager
def _os_errors() -> Iterator[None]:
    """Lets callers handle the failures of every store alike."""
    import redis

    try:
        yield
    except redis.RedisError as error:
        is_unreachable = isinstance(error, (redis.ConnectionError, redis.TimeoutError))
        raise (ConnectionError if is_unreachable else OSError)(f"Redis: {error}") from error


def _client_for(address: str, options: dict[str, str]) -> "Redis":
    """Its errors quote nothing: a / ? or # in a password makes the rest of it another part."""
    try:
        import redis
    except ModuleNotFoundError as error:
        raise ImportError("a Redis store needs: pip install 'cloche[redis]'") from error
    try:
        url = urlsplit(address)
        is_sound = url.scheme == "unix" or (re.fullmatch(r"/?\d*/?", url.path) and not url.fragment)
        client = redis.Redis.from_url(
            f"{address}?{urlencode(options)}",
            socket_timeout=_TIMEOUT_SECONDS,
            socket_connect_timeout=_TIMEOUT_SECONDS,
        )
        # Only a connection finds an unknown option. Making one does not open it.
        client.connection_pool.connection_class(**client.connection_pool.connection_kwargs)
    except (TypeError, ValueError, redis.RedisError):
        is_sound = False
    if not is_sound or any("@" in name for name in options):
        raise ValueError(
            "a Redis URL is redis://USER:PASSWORD@HOST:PORT/NUMBER?OPTION=VALUE, or the like with"
            " rediss:// or unix://. Percent-encode the password, and give only options of redis-py"
        )
    return client


class RedisStore:
    """Keeps records in Redis, under keys that start with `prefix`.

    `server` is a `redis.Redis` or its URL, in which `?prefix=` may give the prefix.
    """

    def __init__(self, server: "str | Redis", *, prefix: str = "cloche:") -> None:
        if isinstance(server, str):
            address, _, query = server.partition("?")
            options = dict(parse_qsl(query, keep_blank_values=True))
            prefix = options.pop("prefix", prefix)
            server = _client_for(address, options)
        elif not hasattr(server, "get_encoder") or hasattr(server, "__aenter__"):
            kind = f"{type(server).__module__}.{type(server).__name__}"
            raise TypeError(f"server must be a URL or a sync client of Redis, not {kind}")
        if server.get_encoder().decode_responses:
            raise ValueError("sessions are bytes: give a Redis client without decode_responses")
        self._client: Any = server
        self._prefix = prefix

    def load(self, id: str) -> tuple[bytes, str] | None:
        with _os_errors():
            data, version = self._client.hmget(self._prefix + id, ["data", "version"])
        return None if version is None else (data, version.decode())

    def save(self, id: str, data: bytes, version: str | None, ttl: float | None = None) -> str:
        check_seconds("ttl", ttl)
        new_version = os.urandom(16).hex()
        milliseconds = "" if ttl is None else math.ceil(ttl * 1000)
        self._swap(_SAVE, id, version or "", new_version, data, milliseconds)
        return new_version

    def delete(self, id: str, version: str) -> None:
        self._swap(_DELETE, id, version)

    def list(self) -> builtins.list[str]:
        pattern = re.sub(r"[\\*?\[\]]", r"\\\g<0>", self._prefix) + "*"
        with _os_errors():
            keys = set(self._client.scan_iter(pattern, count=1000))  # a scan may repeat a key
        return [key.decode(errors="replace")[len(self._prefix) :] for key in keys]

    def _swap(self, script: str, id: str, *arguments: object) -> None:
        with _os_errors():
            if not self._client.eval(script, 1, self._prefix + id, *arguments):
                raise conflict(id)
