"""HTTP to some hosts.

Requests go straight to a transport of httpx. Its client would add cookies, and proxies and
credentials from the environment, and would decompress without a bound.
"""

import asyncio
import codecs
import contextlib
import dataclasses
import gzip
import io
import math
import re
import zlib
from collections.abc import Iterable
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any, Literal

from cloche._tools import Grant, Pause
from cloche._wire import to_json
from cloche.grants._options import byte_count, strings

if TYPE_CHECKING:
    import httpx

Method = Literal["GET", "HEAD", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"]
Query = dict[str, str | int | float | list[str | int | float]]

_MOST_REDIRECTS = 10
_LONGEST_HEAD = 64 << 10
# These choose the site behind an address, or frame the message.
_OURS = re.compile(
    "host|connection|upgrade|te|content-length|(transfer|accept)-encoding|proxy-.*|x-forwarded-host"
)
# Any other header may be a credential.
_HARMLESS = ("accept", "accept-encoding", "accept-language", "content-type", "range", "user-agent")


@dataclasses.dataclass(frozen=True)
class Response:
    """An error status raises nothing. Header names are in lower case. For JSON, json.loads(text)."""

    status: int
    url: str
    headers: dict[str, str]
    text: str
    content: bytes


def _text(content: bytes, charset: str | None) -> str:
    with contextlib.suppress(LookupError, ValueError):
        # These two take quadratic time, and the server chooses.
        if charset and codecs.lookup(charset).name not in ("utf-8", "punycode", "idna"):
            return content.decode(charset, "replace")
    return content.decode("utf-8-sig", "replace")


def _redirected(request: "httpx.Request", status: int, location: str) -> "httpx.Request":
    import httpx

    from cloche.grants._hosts import origin

    url = request.url.join(location)
    is_same = origin(url) == origin(request.url)
    keeps_body = status >= 307 or (status != 303 and request.method != "POST")
    dropped = (
        ("host", "content-length") if keeps_body else ("host", "content-length", "content-type")
    )
    headers = {
        name: value
        for name, value in request.headers.items()
        if name not in dropped and (is_same or name in _HARMLESS)
    }
    method = request.method if keeps_body or request.method == "HEAD" else "GET"
    return httpx.Request(method, url, headers=headers, content=request.content * keeps_body)


class Http(Grant):
    """Gives scripts the async `http.get`, `post` and `request`, for the hosts in `allow`.

    A name in `allow` reaches only public addresses and those that are listed themselves. One in
    `allow_private` reaches any. `max_size` bounds each body, also after decompression, and
    `timeout` the seconds of one call with all its redirects. `transport`, of httpx, can add a proxy
    or a private authority. It resolves the names itself, so no address is checked.
    """

    def __init__(
        self,
        allow: Iterable[str] = (),
        *,
        allow_private: Iterable[str] = (),
        max_size: int | str = "10MB",
        timeout: float = 30,
        transport: "httpx.AsyncBaseTransport | None" = None,
        name: str = "http",
        pause: Pause = False,
    ) -> None:
        if find_spec("httpx") is None:
            raise ModuleNotFoundError("Http needs httpx: pip install 'cloche[http]'", name="httpx")
        from cloche.grants._hosts import Hosts, PinningTransport

        if not 0 < timeout < math.inf:
            raise ValueError(f"timeout must be a positive number of seconds, not {timeout!r}")
        self._hosts = Hosts(strings("allow", allow), strings("allow_private", allow_private))
        self._max_size = byte_count(max_size)
        self._timeout = timeout
        self._transport = transport or PinningTransport(self._hosts)

        async def get(
            url: str, *, params: Query | None = None, headers: dict[str, str] | None = None
        ) -> Response:
            return await self._request("GET", url, params=params, headers=headers)

        get.__doc__ = f"Fetches a URL. The allowed hosts are: {self._hosts.listing}."
        super().__init__(name, {"get": get, "post": self._post, "request": self._request}, pause)

    async def _post(
        self,
        url: str,
        *,
        json: Any = None,
        data: str | bytes | dict[str, str] | None = None,
        params: Query | None = None,
        headers: dict[str, str] | None = None,
    ) -> Response:
        """Posts `json`, or `data`, which as a dict is a form."""
        return await self._request(
            "POST", url, json=json, data=data, params=params, headers=headers
        )

    async def _request(
        self,
        method: Method,
        url: str,
        *,
        json: Any = None,
        data: str | bytes | dict[str, str] | None = None,
        params: Query | None = None,
        headers: dict[str, str] | None = None,
    ) -> Response:
        """A request with any method."""
        import httpx

        if json is not None and data is not None:
            raise TypeError("give json or data, not both")
        sent = httpx.Headers({"accept-encoding": "gzip", "user-agent": "cloche", "accept": "*/*"})
        for name, value in to_json(headers or {}).items():
            if _OURS.fullmatch(name.lower()):
                raise PermissionError(f"a script cannot set the header {name!r}")
            if not re.fullmatch(r"[\w.-]+", name, re.ASCII) or not re.fullmatch("[ -~]*", value):
                raise ValueError(f"the header {name[:100]!r} must be one line of ASCII")
            sent[name] = value.strip()
        if sum(len(name) + len(value) for name, value in sent.raw) > _LONGEST_HEAD:
            raise ValueError(f"the headers are over the limit of {_LONGEST_HEAD} bytes")
        try:
            target = httpx.URL(url)
            request = httpx.Request(
                method,
                target.copy_merge_params(to_json(params)) if params else target,
                headers=sent,
                json=to_json(json),
                data=to_json(data) if isinstance(data, dict) else None,
                content=None if isinstance(data, dict) else data,
            )
            self._check_size("request", len(request.read()))
            return await asyncio.wait_for(self._follow(request), self._timeout)
        except asyncio.TimeoutError:
            raise TimeoutError(f"the request took more than {self._timeout:g} s") from None
        except httpx.InvalidURL as error:
            raise ValueError(f"not a valid URL: {error}") from None
        except httpx.HTTPError as error:
            raise ConnectionError(str(error) or type(error).__name__) from None

    async def _follow(self, request: "httpx.Request") -> Response:
        for redirects in range(_MOST_REDIRECTS + 1):
            self._hosts.check(request.url, redirects > 0)
            response = await self._transport.handle_async_request(request)
            async with contextlib.aclosing(response):
                if not response.has_redirect_location:
                    return await self._read(request, response)
            request = _redirected(request, response.status_code, response.headers["location"])
        raise ConnectionError(f"more than {_MOST_REDIRECTS} redirects")

    async def _read(self, request: "httpx.Request", response: "httpx.Response") -> Response:
        import httpx

        assert isinstance(response.stream, httpx.AsyncByteStream)
        body = bytearray()
        async for chunk in response.stream:
            body += chunk
            self._check_size("response", len(body))
        content = bytes(body)
        encoding = response.headers.get("content-encoding", "").strip().lower()
        if content and encoding not in ("", "identity"):
            content = await asyncio.to_thread(self._decompress, content, encoding)
        text = _text(content, response.charset_encoding)
        return Response(
            response.status_code, str(request.url), dict(response.headers), text, content
        )

    def _decompress(self, packed: bytes, encoding: str) -> bytes:
        if encoding not in ("gzip", "x-gzip"):
            raise ConnectionError(
                f"the response is encoded as {encoding!r}, which was not asked for"
            )
        try:
            content = gzip.GzipFile(fileobj=io.BytesIO(packed)).read(self._max_size + 1)
        except (EOFError, OSError, zlib.error) as error:
            raise ConnectionError(f"the response is not valid gzip: {error}") from None
        self._check_size("response", len(content))
        return content

    def _check_size(self, what: str, size: int) -> None:
        if size > self._max_size:
            raise ValueError(f"the {what} is over the limit of {self._max_size} bytes")
