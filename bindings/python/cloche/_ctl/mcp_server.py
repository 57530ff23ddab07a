"""`clochectl mcp`: the code-mode server, on stdio or on a port."""

import asyncio
import sys

import anyio
import uvicorn
from mcp.server import Server
from mcp.server.stdio import stdio_server
from starlette.datastructures import Headers
from starlette.responses import PlainTextResponse
from starlette.types import Receive, Scope, Send

from cloche._ctl.options import Options
from cloche._ctl.output import Output
from cloche._ctl.toolset import Loaded, named_toolset
from cloche._daemon.listeners import Listener, tcp_listener
from cloche.mcp import create_server

_GRACE_SECONDS = 2


def serve_stdio(server: Server[str], output: Output) -> None:
    """Serves one client until stdin ends."""

    async def serve() -> None:
        async with stdio_server(stdout=anyio.wrap_file(wire)) as (reader, writer):
            await server.run(reader, writer, server.create_initialization_options())

    with open(output.stdout, "w", encoding="utf-8", newline="\n", closefd=False) as wire:
        asyncio.run(serve())


def serve_http(server: Server[str], listener: Listener) -> None:
    """Serves streamable HTTP until a signal ends it."""
    app = server.streamable_http_app()

    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan" or listener.admits(Headers(scope=scope)):
            return await app(scope, receive, send)
        headers = {"WWW-Authenticate": "Bearer"}
        refusal = PlainTextResponse("The bearer token is missing or wrong.", 401, headers)
        return await refusal(scope, receive, send)

    config = uvicorn.Config(
        guarded, log_level="warning", ws="none", timeout_graceful_shutdown=_GRACE_SECONDS
    )
    print(f"Serving MCP at {listener.address}/mcp", file=sys.stderr, flush=True)
    uvicorn.Server(config).run([listener.socket])


def serve(options: Options, output: Output) -> None:
    def load() -> Server[str]:
        tools = Loaded(named_toolset(options)).tools
        return create_server(tools, limits=options.limits(), isolation=options.chosen_isolation())

    if options.port is None:
        serve_stdio(load(), output)
        return
    with tcp_listener("127.0.0.1", options.port, options.token(), None) as listener:
        serve_http(load(), listener)
