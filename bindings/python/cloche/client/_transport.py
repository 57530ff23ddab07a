"""Exchanges one request with a daemon, on a connection of its own.

`http.client` has no async form, and importing it would take most of a short command's time.
"""

import contextlib
import json
import re
import socket
import time
from typing import TYPE_CHECKING, NamedTuple
from urllib.parse import urlsplit

from cloche.client._addresses import check_socket_path, check_token, is_loopback
from cloche.client._outcomes import (
    DaemonError,
    RequestTimeout,
    Unreachable,
    daemon_error,
)
from cloche.client._protocol import Json

if TYPE_CHECKING:
    from ssl import SSLContext

_PIECE = 1 << 18
_LONGEST_HEAD = 1 << 16


class Request(NamedTuple):
    method: str
    target: str
    body: Json | None = None
    patience: float = 60
    """The seconds in which the answer must have come."""

    def payload(self) -> bytes:
        return b"" if self.body is None else json.dumps(self.body, allow_nan=False).encode()


class Dropped(Unreachable):
    """The connection ended after the request may have arrived."""


def answer_of(status: int, body: bytes) -> Json:
    """Raises DaemonError for a refusal."""
    try:
        answer = json.loads(body)
        if status < 300 and isinstance(answer, dict):
            return answer
        code, message = answer["error"]["code"], answer["error"]["message"]
    except (ValueError, LookupError, TypeError):
        code, message = "bad_answer", f"this is no daemon's answer: HTTP {status}, {body[:200]!r}"
    raise daemon_error(code, message)


def _unchunked(data: bytes) -> bytes | None:
    pieces: list[bytes] = []
    at, size_line = 0, re.compile(rb"([0-9A-Fa-f]{1,15})[^\r]*\r\n")
    while line := size_line.match(data, at):
        size = int(line[1], 16)
        if size == 0:
            return b"".join(pieces)
        pieces.append(data[line.end() : line.end() + size])
        at = line.end() + size + 2
    return None


class _Response:
    """Gathers an HTTP response, which may have come through a proxy."""

    def __init__(self) -> None:
        self._data = bytearray()

    def feed(self, piece: bytes) -> Json | None:
        """The answer, once it is whole. An empty piece is the end of the connection."""
        self._data += piece
        start = self._data.find(b"\r\n\r\n", 0, _LONGEST_HEAD) + 4
        head = bytes(self._data[:start]).lower()
        if status := re.match(rb"http/1\.[01] (\d{3})", head):
            length = re.search(rb"\r\ncontent-length: *(\d{1,18})", head)
            if length and len(self._data) - start >= int(length[1]):
                return answer_of(int(status[1]), bytes(self._data[start:]))
            if not length and not piece:
                rest = bytes(self._data[start:])
                body = _unchunked(rest) if re.search(rb"transfer-encoding: *ch", head) else rest
                if body is not None:
                    return answer_of(int(status[1]), body)
        elif start > 3 or len(self._data) > _LONGEST_HEAD:
            raise daemon_error("bad_answer", f"this is not HTTP: {bytes(self._data[:80])!r}")
        if not piece:
            raise ConnectionResetError("it closed without an answer")
        return None


class Endpoint:
    """A socket's path or a URL, with what proves who is at either end."""

    def __init__(self, address: str, token: str | None, tls: "SSLContext | None") -> None:
        if token is not None:
            check_token(token)
        self.address = address
        self._token = token
        self._tls = tls
        self._tcp: tuple[str, int] | None = None
        self._host, self._prefix = "localhost", ""
        if "://" in address:
            self._read_url(address)
        else:
            check_socket_path(address)
            self._tls = None

    def _read_url(self, address: str) -> None:
        url = urlsplit(address)
        has_more = url.query or url.fragment or "@" in url.netloc or re.search("[^!-~]", address)
        if url.scheme not in ("http", "https") or not url.hostname or has_more:
            raise ValueError("a daemon's URL must be http://HOST:PORT or https://HOST:PORT")
        if url.scheme == "http" and (self._tls or not is_loopback(url.hostname)):
            why = "certificates were given" if self._tls else "the token would travel in the clear"
            raise ValueError(f"{address} must be https://, since {why}")
        if url.scheme == "https" and self._tls is None:
            import ssl

            self._tls = ssl.create_default_context()
        self._tcp = url.hostname, url.port or (443 if self._tls else 80)
        self._host, self._prefix = url.netloc, url.path.rstrip("/")

    def exchange(self, request: Request) -> Json:
        data, response = self._encode(request), _Response()
        deadline = time.monotonic() + request.patience
        try:
            connection = self._connect(request.patience)
        except OSError as error:
            raise self._failure(error, request, is_sent=False) from error
        try:
            with connection:
                # A refusal may have come before all was sent.
                with contextlib.suppress(BrokenPipeError, ConnectionResetError):
                    connection.sendall(data)
                while True:
                    connection.settimeout(max(deadline - time.monotonic(), 0.001))
                    if (answer := response.feed(connection.recv(_PIECE))) is not None:
                        return answer
        except OSError as error:
            raise self._failure(error, request, is_sent=True) from error

    async def aexchange(self, request: Request) -> Json:
        import asyncio

        data, response, is_sent = self._encode(request), _Response(), False

        async def talk() -> Json:
            nonlocal is_sent
            if self._tcp is None:
                reader, writer = await asyncio.open_unix_connection(self.address)
            else:
                reader, writer = await asyncio.open_connection(*self._tcp, ssl=self._tls)
            try:
                is_sent = True
                writer.write(data)
                while (answer := response.feed(await reader.read(_PIECE))) is None:
                    pass
                return answer
            finally:
                writer.transport.abort()

        try:
            return await asyncio.wait_for(talk(), request.patience)
        except asyncio.TimeoutError:
            raise self._failure(TimeoutError("timed out"), request, is_sent) from None
        except OSError as error:
            raise self._failure(error, request, is_sent) from error

    def _connect(self, patience: float) -> socket.socket:
        if self._tcp is not None:
            plain = socket.create_connection(self._tcp, patience)
            return (
                self._tls.wrap_socket(plain, server_hostname=self._tcp[0]) if self._tls else plain
            )
        connection = socket.socket(socket.AF_UNIX)
        try:
            connection.settimeout(patience)
            connection.connect(self.address)
        except BaseException:
            connection.close()
            raise
        return connection

    def _encode(self, request: Request) -> bytes:
        payload = request.payload()
        lines = [
            f"{request.method} {self._prefix}{request.target} HTTP/1.1",
            f"Host: {self._host}",
            "Connection: close",
            "Content-Type: application/json",
            f"Content-Length: {len(payload)}",
        ]
        if self._token is not None:
            lines.append(f"Authorization: Bearer {self._token}")
        return "\r\n".join([*lines, "", ""]).encode() + payload

    def _failure(self, error: OSError, request: Request, is_sent: bool) -> DaemonError:
        reason = error.strerror or str(error) or type(error).__name__
        if not is_sent:
            return Unreachable(f"no daemon can be reached at {self.address}: {reason}")
        if isinstance(error, TimeoutError):
            return RequestTimeout(f"{self.address} gave no answer in {request.patience:.3g} s")
        if self._tls:
            reason += " (does it require a client certificate that it trusts?)"
        elif self._tcp:
            reason += " (does it require https?)"
        return Dropped(f"the connection to {self.address} was lost: {reason}")
