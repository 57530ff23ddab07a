"""The code-mode server: three MCP tools in front of any number of the host's."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from importlib import metadata
from typing import Any

from mcp import types
from mcp.server import Server

from cloche import Session
from cloche._prompt import describe, search
from cloche._tools import ToolsLike, to_tools
from cloche.mcp._sandboxes import Context, Refusal, Reply, Sandboxes, reply

_log = logging.getLogger("cloche.mcp")
_RUN = "Runs a Python script that can call tools. Variables last from one call to the next."
_SESSION = "Only if an earlier result gave a session: pass it to keep that call's variables."


async def _to_the_end(start: Callable[[], Awaitable[Reply]]) -> Reply:
    """The SDK cancels a handler at every await, and a cell needs to await its own clean-up."""

    async def guarded() -> Reply:
        try:
            return await start()
        except Refusal as refusal:
            return reply(str(refusal), True)
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the server goes on
            _log.exception("A tool or callback ended a script")
            return reply(f"The host ended the script with {type(error).__name__}.", True)

    task = asyncio.create_task(guarded())
    try:
        return await asyncio.shield(task)
    finally:
        task.cancel()


def _listing(prompt: str, is_http: bool) -> list[types.Tool]:
    def entry(name: str, description: str, required: str, **others: Any) -> types.Tool:
        properties = {required: {"type": "string"}, **others}
        return types.Tool(
            name=name,
            description=description,
            input_schema={"type": "object", "properties": properties, "required": [required]},
            annotations=None
            if name == "run_python"
            else types.ToolAnnotations(read_only_hint=True),
        )

    session = {"session": {"type": "string", "description": _SESSION}} if is_http else {}
    limit = {"type": "integer", "default": 10}
    return [
        entry("run_python", f"{_RUN} {prompt}", "code", **session),
        entry(
            "search_tools", "Finds the tools that scripts can call, by words.", "query", limit=limit
        ),
        entry("describe_tool", "The signature, documentation and types of one such tool.", "name"),
    ]


def _argument(params: types.CallToolRequestParams, name: str, default: object = None) -> Any:
    """A required string, or a value of the type of `default`."""
    value = (params.arguments or {}).get(name)
    value = default if value is None else value
    cls = str if default is None else type(default)
    if type(value) is not cls:
        raise Refusal(f"{params.name} needs the argument {name!r}, of type {cls.__name__}.")
    return value


def _version() -> str:
    try:
        return metadata.version("cloche")
    except metadata.PackageNotFoundError:
        return ""


def create_server(
    tools: ToolsLike = (),
    *,
    max_tokens: int | None = 2000,
    max_chars: int = 8000,
    max_sessions: int = 100,
    **session_options: Any,
) -> Server[str]:
    """A server of the MCP SDK with `run_python`, `search_tools` and `describe_tool`.

    Each client gets a `Session(tools, **session_options)`. `max_tokens` bounds the description of
    `run_python`, as in `Tools.prompt`, and `max_chars` a script's result.
    """
    if max_sessions < 1:
        raise ValueError(f"max_sessions must be at least 1, not {max_sessions}")
    served = to_tools(tools)
    Session(served, **session_options)  # a bad option fails now, and not at the first request
    shown = {key: session_options.get(key) for key in ("limits", "modules")}
    served.prompt(max_tokens, **shown)  # adds the look-up tools, also for clients that never list
    sandboxes = Sandboxes(lambda: Session(served, **session_options), max_sessions, max_chars)

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        prompt = served.prompt(max_tokens, **shown)
        return types.ListToolsResult(tools=_listing(prompt, context.request is not None))

    async def dispatch(context: Context, params: types.CallToolRequestParams) -> Reply:
        if params.name == "search_tools":
            found = search(served, _argument(params, "query"), _argument(params, "limit", 10))
            return reply("\n".join(found) or "No tool matches. An empty query matches all.")
        if params.name == "describe_tool":
            try:
                return reply(describe(served, _argument(params, "name")))
            except LookupError as error:
                raise Refusal(str(error)) from None
        if params.name != "run_python":
            raise Refusal("This server has only run_python, search_tools and describe_tool.")
        if params.request_state is not None:
            answers = params.input_responses or {}
            return await sandboxes.answer(context, params.request_state, answers)
        code, handle = _argument(params, "code"), _argument(params, "session", "")
        return await sandboxes.run(context, code, handle)

    return Server(
        "cloche",
        version=_version(),
        lifespan=sandboxes.lifespan,
        on_list_tools=list_tools,
        on_call_tool=lambda context, params: _to_the_end(lambda: dispatch(context, params)),
    )
