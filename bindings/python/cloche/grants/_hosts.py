"""Where the Http grant may send a request: the names that are listed, and their addresses."""

import asyncio
import contextlib
import dataclasses
import ipaddress
import re
import socket
from collections.abc import Sequence

import httpx

_PORTS = {"http": 80, "https": 443}
_RULE = re.compile(r"(?:(https?)://)?(\*\.)?([\w.-]+|\[[\da-f:.]+\])(?::(\d+))?/?")
_NAT64 = ipaddress.IPv6Network("64:ff9b::/96")
# For an address that has others behind it. A host may have an IPv6 address and no route to it.
_CONNECT_SECONDS = 3


def origin(url: httpx.URL) -> tuple[str, bytes, int | None]:
    port = _PORTS.get(url.scheme) if url.port is None else url.port
    return url.scheme, url.raw_host.lower().removesuffix(b"."), port


def is_public(address: str) -> bool:
    """An IPv6 address that stands for an IPv4 one is judged as that."""
    ip = ipaddress.ip_address(address)
    if isinstance(ip, ipaddress.IPv6Address):
        if ip.is_site_local:
            return False
        inner = ipaddress.IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped
        ip = inner or ip.sixtofour or ip
    return ip.is_global and not (ip.is_reserved or ip.is_multicast)


@dataclasses.dataclass(frozen=True)
class _Rule:
    scheme: str | None
    host: bytes
    is_wildcard: bool
    port: int | None

    def matches(self, url: httpx.URL) -> bool:
        scheme, host, port = origin(url)
        pattern = rb"[\w.-]+\." * self.is_wildcard + re.escape(self.host)
        return (
            re.fullmatch(pattern, host) is not None
            and self.scheme in (None, scheme)
            and self.port in (None, port)
        )


def _rule(text: str) -> _Rule:
    problem = f"{text!r} is not a host such as 'example.com', '*.example.com' or 'localhost:8000'"
    if (found := _RULE.fullmatch(text.strip().lower())) is None:
        raise ValueError(problem)
    scheme, wildcard, name, port = found.groups()
    try:
        _, host, _ = origin(httpx.URL(f"http://{name}"))
    except httpx.InvalidURL:
        raise ValueError(problem) from None
    if not host or int(port or 0) > 65535:
        raise ValueError(problem)
    return _Rule(scheme, host, bool(wildcard), None if port is None else int(port))


class Hosts:
    """The names in `private` may resolve to any address, and those in `public` may not."""

    def __init__(self, public: Sequence[str], private: Sequence[str]) -> None:
        self._private = [*map(_rule, private)]
        self._rules = [*map(_rule, public), *self._private]
        self.listing = ", ".join(dict.fromkeys([*public, *private])) or "none"

    def check(self, url: httpx.URL, is_redirect: bool) -> None:
        if url.scheme not in _PORTS or not any(rule.matches(url) for rule in self._rules):
            shown = "the redirect to " * is_redirect + f"{url.scheme}://{url.netloc.decode()}"[:200]
            problem = f"{shown} is not allowed" if url.scheme else "a URL starts with https://"
            raise PermissionError(f"{problem}. The allowed hosts are: {self.listing}")
        if url.userinfo:
            raise ValueError("a URL cannot hold a user or password: send an Authorization header")
        if not 0 <= (url.port or 0) <= 65535:
            raise ValueError(f"not a valid URL: there is no port {url.port}")

    async def addresses(self, url: httpx.URL) -> list[str]:
        """Those of its host that may be reached, of which there is at least one."""
        host, loop = url.raw_host.decode(), asyncio.get_running_loop()
        try:
            found = await loop.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise ConnectionError(f"cannot resolve {host[:200]}: {error}") from None
        resolved = dict.fromkeys(str(each[4][0]) for each in found)
        if permitted := [address for address in resolved if self._permits(url, address)]:
            return permitted
        raise PermissionError(
            f"{host[:200]} has no public address. To reach it, the host must list it in"
            " allow_private, or with --http-private"
        )

    def _permits(self, url: httpx.URL, address: str) -> bool:
        if is_public(address) or any(rule.matches(url) for rule in self._private):
            return True
        is_local_name = origin(url)[1].rpartition(b".")[2] == b"localhost"
        if is_local_name and ipaddress.ip_address(address).is_loopback:
            return True
        by_address = url.copy_with(host=address)
        return any(rule.matches(by_address) for rule in self._rules if not rule.is_wildcard)


class PinningTransport(httpx.AsyncBaseTransport):
    """Connects to the very address that was checked, so a second look-up cannot give another."""

    def __init__(self, hosts: Hosts) -> None:
        self._hosts = hosts
        self._tls = httpx.create_ssl_context(trust_env=False)

    async def handle_async_request(self, request: httpx.Request) -> httpx.Response:
        *first, last = await self._hosts.addresses(request.url)
        for address in first:
            with contextlib.suppress(httpx.ConnectError, httpx.ConnectTimeout):
                return await self._send(request, address, _CONNECT_SECONDS)
        return await self._send(request, last, None)

    async def _send(
        self, request: httpx.Request, address: str, seconds: float | None
    ) -> httpx.Response:
        name = origin(request.url)[1].decode()
        pinned = httpx.Request(
            request.method,
            request.url.copy_with(host=address),
            headers=request.headers,
            stream=request.stream,
            extensions={"sni_hostname": name, "timeout": {"connect": seconds}},
        )
        # The connection ends with its response. One that was kept would belong to one event loop,
        # and would have been verified for one name.
        limits = httpx.Limits(max_keepalive_connections=0)
        once = httpx.AsyncHTTPTransport(verify=self._tls, trust_env=False, limits=limits)
        return await once.handle_async_request(pinned)
