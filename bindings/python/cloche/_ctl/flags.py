"""The commands, with their operands and flags."""

import argparse
import math
from collections.abc import Callable
from typing import Any, NamedTuple

from cloche import Limits

TRUTH = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def _checked(read: Callable[[str], Any], what: str, fits: Callable[[Any], bool]) -> Any:
    def checked(text: str) -> Any:
        try:
            if fits(value := read(text)):
                return value
        except (ValueError, OverflowError):
            pass
        raise argparse.ArgumentTypeError(f"needs {what}, not {text!r}")

    return checked


def _limit(read: Callable[[str], Any], what: str) -> Any:
    def lifted(text: str) -> Any:
        return math.inf if text.lower() == "none" else read(text)

    return _checked(lifted, f"{what} or none", lambda value: value >= 0)


def _size(text: str) -> int | None:
    return Limits(memory=text).memory


_SECONDS = _checked(float, "seconds above 0", lambda value: 0 < value < 1e9)
_COUNT = _checked(int, "a number above 0", lambda value: value > 0)
_SWITCH = _checked(lambda text: TRUTH.get(text.lower()), "1 or 0", lambda value: value is not None)
_TEXT = _checked(str, "a value", bool)
_SIZE_LIMIT = _limit(_size, "a size such as 64MB")


class Flag(NamedTuple):
    name: str
    metavar: str | None
    """None for a switch."""
    help: str
    read: Callable[[str], Any] = _TEXT
    default: Any = None
    repeats: bool = False
    has_variable: bool = True

    @property
    def key(self) -> str:
        return self.name.replace("-", "_")

    def from_variable(self, text: str) -> Any:
        if self.metavar is None:
            return _SWITCH(text)
        if self.repeats:
            return [self.read(each.strip()) for each in text.split(",") if each.strip()]
        return self.read(text)


_SESSION = [Flag("session", "ID", "the session", default="default")]
_JSON = [Flag("json", None, "print one JSON object")]
_TOKEN = [Flag("token-file", "FILE", "holds the token, in place of CLOCHE_TOKEN")]
_STORE = [
    Flag("store", "PLACE", "a folder or a redis:// URL (default: your data directory)"),
    Flag("key-file", "FILE", "holds the key that authenticates the store, in place of CLOCHE_KEY"),
]
_CLIENT = [
    *_STORE,
    Flag("socket", "PATH", "use the daemon at this socket"),
    Flag("url", "URL", "use the daemon at this URL"),
    Flag("no-daemon", None, "use no daemon, even if one is running"),
    *_TOKEN,
    Flag("ca", "FILE", "the authority of the daemon's certificate"),
    Flag("cert", "FILE", "this client's certificate"),
    Flag("cert-key", "FILE", "its private key, if that is a file of its own"),
]
TOOLS = [
    Flag("toolbox", "MODULE[:NAME]", "a module's or file's functions, as NAME", repeats=True),
    Flag("mcp-config", "FILE", "the servers of an mcpServers file", repeats=True),
    Flag("files", "[NAME=]FOLDER", "grant reading in a folder", repeats=True),
    Flag("files-rw", "[NAME=]FOLDER", "grant reading and writing in a folder", repeats=True),
    Flag("http", "HOST", "grant requests to a host", repeats=True),
    Flag("http-private", "HOST", "grant a host that may have a private address", repeats=True),
    Flag("env", "NAME", "grant an environment variable", repeats=True),
    Flag("pause", "TOOL", "ask before each call of a tool, namespace or pattern", repeats=True),
]
_LIMITS = [
    Flag("timeout", "SECONDS", "the time and wall limits of a cell", _limit(float, "seconds")),
    Flag("max-memory", "SIZE", "a session's live data", _SIZE_LIMIT),
    Flag("max-output", "SIZE", "what a cell may print", _SIZE_LIMIT),
    Flag("max-steps", "COUNT", "a reproducible budget of work", _limit(int, "a number")),
    Flag("max-tool-calls", "COUNT", "a cell's tool calls", _limit(int, "a number")),
]
_CELL = [
    Flag("file", "FILE", "read the code from a file", has_variable=False),
    Flag("input", "NAME=JSON", "set a variable", repeats=True, has_variable=False),
    Flag("fork", None, "run on a copy that is kept only if it succeeds", has_variable=False),
    Flag("id", "ID", "the cell's id: a repeat with it runs nothing", has_variable=False),
]
_HOSTING = [
    Flag(
        "isolation",
        "process|none",
        "where sessions run",
        _checked(str, "process or none", lambda text: text in ("process", "none")),
        "process",
    ),
    Flag(
        "port",
        "PORT",
        "serve TCP; 0 picks a port",
        _checked(int, "a port", range(65536).__contains__),
    ),
    *_TOKEN,
]
_SERVE = [
    Flag("socket", "PATH", "serve at this socket"),
    Flag("host", "ADDRESS", "the address for --port (default: 127.0.0.1)"),
    Flag("tls-cert", "FILE", "the daemon's certificate"),
    Flag("tls-key", "FILE", "its private key, if that is a file of its own"),
    Flag("tls-client-ca", "FILE", "require client certificates from this authority"),
    Flag("max-request", "SIZE", "bytes in a request", _checked(_size, "a size", bool), 4 << 20),
    Flag("max-sessions", "COUNT", "sessions in the store", _COUNT, 10_000),
    Flag("max-cells", "COUNT", "cells that run at once", _COUNT, 64),
    Flag("max-idle", "COUNT", "idle sessions that stay in memory", _COUNT, 128),
    Flag("lease", "SECONDS", "how soon a silent process is presumed dead", _SECONDS, 15),
    Flag("keep-results", "SECONDS", "how long a cell can be polled", _SECONDS, 86400),
]
_IN_SESSION = [*_SESSION, *_JSON, *TOOLS, *_CLIENT]
_CODE = ("code", "?", "the code, a .py file, or - for stdin (the default)")
_CALLS = ("calls", "*", "ids of pending calls (default: all)")
_NAMED = ("name", "?", "the session, in place of --session")


class Command(NamedTuple):
    help: str
    operands: list[tuple[str, str | None, str]]
    flags: list[Flag]


COMMANDS = {
    "run": Command("run a cell", [_CODE], [*_CELL, *_LIMITS, *_IN_SESSION]),
    "fire": Command("start a cell and print its id", [_CODE], [*_CELL, *_LIMITS, *_IN_SESSION]),
    "poll": Command(
        "show a cell's status and its output so far",
        [("cell", None, "the id that fire gave")],
        [Flag("wait", None, "wait until it ends or pauses", has_variable=False), *_IN_SESSION],
    ),
    "interrupt": Command(
        "stop the running or paused cell",
        [("cell", "?", "the id of one cell, in place of the session's")],
        _IN_SESSION,
    ),
    "approve": Command("run the calls that a paused cell waits for", [_CALLS], _IN_SESSION),
    "deny": Command(
        "refuse the calls that a paused cell waits for",
        [_CALLS],
        [
            Flag("why", "TEXT", "the reason, for the script", str, "", has_variable=False),
            *_IN_SESSION,
        ],
    ),
    "attach": Command(
        "open a REPL in a session", [_NAMED], [*_LIMITS, *_SESSION, *TOOLS, *_CLIENT]
    ),
    "ls": Command("list the sessions", [], [*_JSON, *TOOLS, *_CLIENT]),
    "vars": Command("show a session's variables and pending calls", [_NAMED], _IN_SESSION),
    "fork": Command(
        "copy a session", [_NAMED, ("new_id", None, "the id of the copy")], _IN_SESSION
    ),
    "rm": Command("remove sessions", [("names", "*", "in place of --session")], _IN_SESSION),
    "serve": Command("run the daemon", [], [*TOOLS, *_LIMITS, *_STORE, *_HOSTING, *_SERVE]),
    "mcp": Command("run a code-mode MCP server", [], [*TOOLS, *_LIMITS, *_HOSTING]),
}
