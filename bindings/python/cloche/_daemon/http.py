"""The API over HTTP: who may ask, how much, and the server's life."""

import asyncio
import contextlib
import json
import signal
import sys
from collections.abc import Iterator

import uvicorn
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.types import Receive, Scope, Send

from cloche._daemon.listeners import Listener
from cloche._daemon.refusals import Refusal
from cloche._daemon.service import Service
from cloche._daemon.threads import new_loop
from cloche.client._protocol import Json

_BODY_SECONDS = 30
# Closing with data unread resets the connection, and the client would miss the refusal.
_MOST_DISCARDED = 64 << 20
_GRACE_SECONDS = 5
_HEADERS = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}


class Application:
    """The ASGI application of one listener."""

    def __init__(self, service: Service, listener: Listener, max_request: int) -> None:
        self._service = service
        self._listener = listener
        self._max_request = max_request

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = dict(_HEADERS)
        try:
            status, answer = await self._answer(Request(scope, receive))
        except ClientDisconnect:
            return
        except Refusal as refusal:
            status, answer = refusal.status, refusal.json()
            headers["Connection"] = "close"
        if status == 401:
            headers["WWW-Authenticate"] = "Bearer"
        # As ASCII, since a script's text may hold lone surrogates.
        response = Response(json.dumps(answer) + "\n", status, headers, "application/json")
        await response(scope, receive, send)

    async def _answer(self, request: Request) -> tuple[int, Json]:
        refusal = self._objection(request)
        try:
            reading = self._read(request, 0 if refusal else self._max_request)
            body = await asyncio.wait_for(reading, _BODY_SECONDS)
        except asyncio.TimeoutError:
            late = Refusal("too_slow", f"the body did not arrive in {_BODY_SECONDS} s")
            raise refusal or late from None
        if refusal is not None:
            raise refusal
        if body is None:
            raise Refusal("too_large", f"a request may have at most {self._max_request} bytes")
        target = request.scope["raw_path"] + b"?" + request.scope["query_string"]
        return await self._service.handle(request.method, target.decode("latin-1"), body)

    def _objection(self, request: Request) -> Refusal | None:
        # No page can keep a browser from sending these, and only browsers do.
        if "origin" in request.headers or "sec-fetch-site" in request.headers:
            return Refusal("browser", "the API takes no requests from browsers")
        if not self._listener.admits(request.headers):
            return Refusal("unauthorized", "the bearer token is missing or wrong")
        kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
        if request.method == "POST" and kind != "application/json":
            return Refusal("not_json", "a POST needs Content-Type: application/json")
        return None

    async def _read(self, request: Request, most: int) -> bytes | None:
        """The body, or None if it has more than `most` bytes."""
        pieces, size = [], 0
        async for piece in request.stream():
            size += len(piece)
            if size <= most:
                pieces.append(piece)
            elif size > most + _MOST_DISCARDED:
                break
        return b"".join(pieces) if size <= most else None


class _Server(uvicorn.Server):
    @contextlib.contextmanager
    def capture_signals(self) -> Iterator[None]:
        """The cells must stop first, or the requests that wait for them would be cut off."""
        yield


def _server(service: Service, listener: Listener, max_request: int) -> _Server:
    config = uvicorn.Config(
        Application(service, listener, max_request),
        lifespan="off",
        ws="none",
        log_level="warning",
        access_log=False,
        proxy_headers=False,
        server_header=False,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    config.load()
    config.ssl = listener.tls
    return _Server(config)


async def _serve(service: Service, listeners: list[Listener], max_request: int) -> None:
    loop, ending = asyncio.get_running_loop(), asyncio.Event()
    signals = (signal.SIGINT, signal.SIGTERM)
    for number in signals:
        loop.add_signal_handler(number, ending.set)
    servers = [_server(service, each, max_request) for each in listeners]
    tasks = [asyncio.create_task(s.serve([each.socket])) for s, each in zip(servers, listeners)]
    for task, listener in zip(tasks, listeners):
        task.add_done_callback(lambda _: ending.set())
        print(f"Serving at {listener.address}", file=sys.stderr, flush=True)
    await ending.wait()
    for number in signals:  # a second one ends the process at once
        loop.remove_signal_handler(number)
        signal.signal(number, signal.SIG_DFL)
    await service.close()
    for server in servers:
        server.should_exit = True
    await asyncio.gather(*tasks)


def serve(service: Service, listeners: list[Listener], max_request: int) -> None:
    """Serves until SIGINT or SIGTERM."""
    with contextlib.closing(new_loop()) as loop:
        loop.run_until_complete(_serve(service, listeners, max_request))
