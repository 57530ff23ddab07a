"""The connection to one server: opened, kept and opened again on an event loop of our own.

A cell's loop may last only as long as the cell, so connections cannot live there.
"""

import asyncio
import atexit
import concurrent.futures
import contextlib
import dataclasses
import functools
import threading
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Mapping
from typing import Any, TypeVar

import httpx2
from mcp import Client, ClientSession, MCPError, StdioServerParameters, types
from mcp.client.streamable_http import streamable_http_client
from mcp.server import MCPServer, Server
from mcp.shared.exceptions import ConnectionClosedError, RequestTimeoutError, SessionNotFoundError

from cloche.mcp._config import Endpoint, read_server

_T = TypeVar("_T")
_CONNECT_SECONDS = 60
_CLOSE_SECONDS = 10
_BLOCKED_SECONDS = 10
_MOST_PAGES = 1000
# What a Client can connect to more than once. A transport works only once.
_REUSABLE = (str, StdioServerParameters, Server, MCPServer)

_starting = threading.Lock()
_holders: set[asyncio.Task[None]] = set()  # one for each open connection


@functools.cache
def _loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="cloche-mcp", daemon=True).start()
    atexit.register(lambda: submit(_end(_holders)).result())
    return loop


def submit(work: Coroutine[Any, Any, _T]) -> concurrent.futures.Future[_T]:
    """Runs `work` on the connections' loop. Every coroutine of this module belongs there."""
    with _starting:
        return asyncio.run_coroutine_threadsafe(work, _loop())


async def _end(holders: set[asyncio.Task[None]]) -> None:
    for holder in holders:
        if not holder.cancelling():
            holder.cancel()
    if holders:
        await asyncio.wait(holders, timeout=_CLOSE_SECONDS)


def _reason(error: BaseException) -> str:
    while isinstance(members := getattr(error, "exceptions", None), tuple):
        error = members[0]
    if isinstance(error, asyncio.TimeoutError):
        return f"no answer in {_CONNECT_SECONDS} s"
    return str(error) or type(error).__name__


@contextlib.asynccontextmanager
async def _open(server: Client | Endpoint) -> AsyncIterator[Client]:
    # The SDK's check of a result would throw away the answer to a call that has run.
    async with contextlib.AsyncExitStack() as stack:
        if isinstance(server, Client):
            is_url = isinstance(server.server, str)
            client = dataclasses.replace(
                server, validate_tool_results=False, keep_open_on_network_error=is_url
            )
        else:
            # The cell's limits bound a call.
            timeout = httpx2.Timeout(_CONNECT_SECONDS, read=None, pool=None)
            http = httpx2.AsyncClient(headers=server.headers, timeout=timeout)
            transport = streamable_http_client(
                server.url,
                http_client=await stack.enter_async_context(http),
                max_sse_event_size=64 << 20,
                keep_open_on_network_error=True,
            )
            client = Client(transport, validate_tool_results=False)
        yield await stack.enter_async_context(client)


async def _list_tools(client: Client | ClientSession) -> list[types.Tool]:
    session = client.session if isinstance(client, Client) else client
    if session.server_capabilities and session.server_capabilities.tools is None:
        return []
    listed: dict[str, types.Tool] = {}
    cursor = None
    for _ in range(_MOST_PAGES):
        page = await session.list_tools(params=types.PaginatedRequestParams(cursor=cursor))
        listed |= {each.name: each for each in page.tools}
        if not (cursor := page.next_cursor):
            return list(listed.values())
    raise ValueError(f"its list of tools has not ended after {_MOST_PAGES} pages")


def _session_of(client: object) -> ClientSession | None:
    try:
        return client if isinstance(client, ClientSession) else getattr(client, "session", None)
    except RuntimeError:  # a Client outside its `async with`
        return None


@dataclasses.dataclass
class _Link:
    """One life of a connection. Without a `holder` it is the caller's, on the caller's loop."""

    client: Client | ClientSession
    loop: asyncio.AbstractEventLoop
    holder: asyncio.Task[None] | None = None
    calls: int = 0
    has_failed: bool = False

    def is_alive(self) -> bool:
        # The SDK has no public sign of a server that exited while idle. If this one goes, the
        # next call fails and the one after it reconnects.
        dispatcher = getattr(_session_of(self.client), "_dispatcher", None)
        has_ended = self.holder is not None and self.holder.done()
        return not (self.has_failed or has_ended or getattr(dispatcher, "_closed", False))

    async def run(self, action: Callable[[], Awaitable[_T]]) -> _T:
        if self.holder is not None:
            return await action()
        claim = threading.Lock()  # taken by whichever is first: the action, or giving up on it

        async def unless_given_up() -> _T:
            if not claim.acquire(False):
                raise asyncio.CancelledError
            return await action()

        if not self.loop.is_running() or _session_of(self.client) is None:
            raise ConnectionError("the MCP client has been closed, so the call was not sent")
        future = asyncio.wrap_future(asyncio.run_coroutine_threadsafe(unless_given_up(), self.loop))
        try:
            await asyncio.wait([future], timeout=_BLOCKED_SECONDS)
            if claim.acquire(False):
                raise ConnectionError(
                    "the MCP client's event loop is blocked, so the call was not sent: "
                    "the host must use arun(), or give add_mcp() a client that is not yet open"
                )
            return await future
        finally:
            claim.acquire(False)
            future.cancel()


class Connection:
    """Make it in the caller's thread, and `submit` its coroutines."""

    def __init__(self, name: str, server: Any) -> None:
        self._name = name
        self._link: _Link | None = None
        self._holders: set[asyncio.Task[None]] = set()
        self._listed: list[types.Tool] = []
        self._connecting = asyncio.Lock()
        self._is_closed = False
        self._server: Client | Endpoint | None = None  # to connect to, if that can be done
        if _session_of(server) is not None:
            self._link = _Link(server, asyncio.get_running_loop())
            if isinstance(server, Client) and isinstance(server.server, _REUSABLE):
                self._server = server
            return
        if isinstance(server, (str, Mapping)):
            server = read_server({"url": server} if isinstance(server, str) else server)
        if isinstance(server, _REUSABLE):
            server = Client(server)
        if not isinstance(server, (Client, Endpoint)):
            kinds = "an mcp.Client, a URL, StdioServerParameters or an entry of mcpServers"
            raise TypeError(f"an MCP server must be {kinds}, not {type(server).__name__}")
        self._server = server

    async def list_tools(self) -> list[types.Tool]:
        link = await self._live_link()
        return self._listed if link.holder else await link.run(lambda: _list_tools(link.client))

    async def call(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        """Raises ConnectionError, TimeoutError, or RuntimeError for the server's refusal."""
        try:
            try:
                return await self._send(tool, arguments)
            except SessionNotFoundError:  # the server turned the request away at the door
                return await self._send(tool, arguments)
        except ConnectionClosedError:
            raise ConnectionError(
                f"the connection to the MCP server {self._name!r} dropped during {tool}. "
                "The call may have run, and was not repeated"
            ) from None
        except RequestTimeoutError:
            raise TimeoutError(f"{tool} gave no answer in time, and may have run") from None
        except MCPError as error:
            raise RuntimeError(error.message) from None

    async def close(self) -> None:
        self._is_closed = True
        await _end(self._holders)

    async def _send(self, tool: str, arguments: dict[str, Any]) -> types.CallToolResult:
        link = await self._live_link()
        link.calls += 1
        try:
            return await link.run(lambda: link.client.call_tool(tool, arguments))
        except (ConnectionClosedError, SessionNotFoundError):
            link.has_failed = True
            raise
        finally:
            link.calls -= 1
            self._retire(link)

    def _retire(self, link: _Link) -> None:
        """Ends a link that has failed, once the other calls on it have their answers."""
        if link.holder and not (link.is_alive() or link.calls or link.holder.cancelling()):
            link.holder.cancel()

    async def _live_link(self) -> _Link:
        async with self._connecting:
            link = self._link
            if self._is_closed:
                raise ConnectionError(f"the connection to the MCP server {self._name!r} is closed")
            if link is not None:
                is_given_back = link.holder is None and _session_of(link.client) is None
                if link.is_alive() or is_given_back or self._server is None:
                    return link
                self._retire(link)
            self._link = await self._connect()
            return self._link

    async def _connect(self) -> _Link:
        ready: asyncio.Future[_Link] = asyncio.get_running_loop().create_future()

        # The SDK's contexts must be entered and left by one task.
        async def hold() -> None:
            assert self._server is not None
            failure: Exception = ConnectionError("it was closed")
            try:
                async with _open(self._server) as client:
                    # The SDK needs the list on every connection, for arguments that go in headers.
                    self._listed = await _list_tools(client)
                    ready.set_result(_Link(client, ready.get_loop(), holder))
                    await asyncio.Event().wait()
            except Exception as error:  # noqa: BLE001 - a transport may raise anything
                failure = error
            finally:
                if not ready.done():
                    ready.set_exception(failure)

        holder = asyncio.create_task(hold())
        for holders in (_holders, self._holders):
            holders.add(holder)
            holder.add_done_callback(holders.discard)
        try:
            return await asyncio.wait_for(ready, _CONNECT_SECONDS)
        except BaseException as error:
            holder.cancel()
            if not isinstance(error, Exception):
                raise
            problem = f"cannot connect to the MCP server {self._name!r}: {_reason(error)}"
            raise ConnectionError(problem) from error
