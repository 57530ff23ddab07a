"""The Model Context Protocol, both ways: servers as tools, and tools behind a code-mode server."""

from importlib.util import find_spec as _find_spec

if _find_spec("mcp") is None:
    raise ModuleNotFoundError("MCP needs Python 3.11 and pip install 'cloche[mcp]'", name="mcp")

from cloche.mcp._client import Connections, add_servers
from cloche.mcp._server import create_server

__all__ = ["Connections", "add_servers", "create_server"]
