"""The servers of the MCP tests: `mcp_fixture.py KIND [PORT]`, on stdio without a port."""

import asyncio
import contextlib
import os
import re
import socket
import subprocess
import sys
import time
from pathlib import Path

import cloche
import cloche.mcp
import uvicorn
from cloche._ctl.mcp_server import serve_http, serve_stdio
from cloche._ctl.output import Output
from cloche._daemon.listeners import tcp_listener
from mcp import StdioServerParameters
from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.server.mcpserver.exceptions import ToolError
from pydantic import BaseModel

TOKEN = "test-token"


class Customer(BaseModel):
    id: int
    name: str


def crm():
    server = MCPServer("crm", log_level="CRITICAL")
    meeting = asyncio.Barrier(3)

    @server.tool()
    def add(a: int, b: int = 1) -> int:
        """The sum of two numbers."""
        return a + b

    @server.tool(name="find-customers")
    def find(name: str) -> list[Customer]:
        return [Customer(id=7, name=name)]

    @server.tool()
    def customer(id: int) -> Customer:
        raise ToolError(f"no customer {id}")

    @server.tool()
    async def meet() -> int:
        return await meeting.wait()

    @server.tool()
    def pid() -> int:
        return os.getpid()

    @server.tool()
    def setting(name: str, context: Context) -> str | None:
        request = context.request_context.request
        return request.headers.get(name) if request else os.environ.get(name)

    @server.tool()
    def charge_and_crash(log: str) -> None:
        with open(log, "a") as file:
            file.write("charged\n")
        os._exit(1)

    @server.tool()
    def large() -> str:
        return "x" * 2_000_000

    return server


def code_mode():
    print("noise from loading", flush=True)
    refunds = []

    def refund(order: str, amount: int) -> str:
        """Gives money back to a customer."""
        refunds.append(order)
        return f"refunded {amount}"

    def noisy() -> str:
        print("noise from print")
        os.write(1, b"noise from the descriptor\n")
        subprocess.run(["echo", "noise from a child"], check=True)
        return "done"

    def touch(path: str) -> None:
        Path(path).touch()

    def leave() -> None:
        sys.exit(3)

    gated = cloche.tool(refund, name="shop.refund", pause=lambda call: call.args["amount"] > 100)
    tools = [gated, noisy, touch, leave, cloche.tool(refunds.copy, name="refunds")]
    return cloche.mcp.create_server(tools, limits=cloche.Limits(time=None, wall=None))


def stdio(kind):
    env = {key: os.environ[key] for key in os.environ.keys() & {"PYTHONPATH"}}
    return StdioServerParameters(command=sys.executable, args=[__file__, kind], env=env)


@contextlib.contextmanager
def http(kind, port=0):
    """Starts a server, and gives its URL."""
    command = [sys.executable, __file__, kind, str(port)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            yield re.search(r"http://\S+", process.stderr.readline())[0]
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


if __name__ == "__main__":
    match sys.argv[1:]:
        case ["crm"]:
            crm().run()
        case ["crm", port]:
            listener = socket.create_server(("127.0.0.1", int(port)))
            print(f"http://127.0.0.1:{listener.getsockname()[1]}/mcp", file=sys.stderr)
            config = uvicorn.Config(crm().streamable_http_app(), log_level="critical")
            uvicorn.Server(config).run([listener])
        case ["code"]:
            output = Output()
            serve_stdio(code_mode(), output)
        case ["code", port]:
            with tcp_listener("127.0.0.1", int(port), TOKEN, None) as listener:
                serve_http(code_mode(), listener)
        case ["code with two sessions", port]:
            with tcp_listener("127.0.0.1", int(port), TOKEN, None) as listener:
                serve_http(cloche.mcp.create_server(max_sessions=2), listener)
