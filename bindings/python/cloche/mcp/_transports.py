"""Runs the code-mode server as a program."""

import asyncio
import hmac
import os
import socket
import sys
from collections.abc import Callable
from typing import Any

import anyio
import uvicorn
from mcp.server.stdio import stdio_server
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from cloche._tools import ToolsLike
from cloche.mcp._server import create_server

Source = ToolsLike | Callable[[], ToolsLike]


def serve_stdio(tools: Source = (), **options: Any) -> None:
    """Serves one client until stdin ends. `options` are those of `create_server`.

    Whatever else the process writes to stdout goes to stderr from here on. `tools` may be a
    function that gives them, so that this also holds for what their loading prints.
    """
    with open(os.dup(1), "w", encoding="utf-8", newline="\n") as wire:
        os.dup2(2, 1)
        sys.stdout.flush()
        sys.stdout = sys.stderr
        server = create_server(tools() if callable(tools) else tools, **options)

        async def serve() -> None:
            async with stdio_server(stdout=anyio.wrap_file(wire)) as (reader, writer):
                await server.run(reader, writer, server.create_initialization_options())

        asyncio.run(serve())


def serve_http(tools: Source = (), *, port: int, token: str, **options: Any) -> None:
    """Serves streamable HTTP on 127.0.0.1 until a signal ends it, and prints the URL to stderr.

    Port 0 picks a free one. Clients must send "Authorization: Bearer TOKEN", since every user of
    the machine can reach the port.
    """
    if not (token and token.isascii() and token.isprintable() and token == token.strip()):
        raise ValueError("the token must be printable ASCII, with no space at either end")
    app = create_server(tools() if callable(tools) else tools, **options).streamable_http_app()

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "lifespan":
            scheme, _, given = dict(scope["headers"]).get(b"authorization", b"").partition(b" ")
            if scheme.lower() != b"bearer" or not hmac.compare_digest(given, token.encode()):
                headers = {"WWW-Authenticate": "Bearer"}
                refusal = PlainTextResponse("The bearer token is missing or wrong.", 401, headers)
                return await refusal(scope, receive, send)
        return await app(scope, receive, send)

    config = uvicorn.Config(guarded, log_level="warning", ws="none", timeout_graceful_shutdown=2)
    with socket.create_server(("127.0.0.1", port)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/mcp"
        print(f"Serving MCP at {url}", file=sys.stderr, flush=True)
        uvicorn.Server(config).run([listener])
