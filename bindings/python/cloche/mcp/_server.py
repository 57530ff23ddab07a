"""The code-mode server: three MCP tools in front of any number of the host's."""

import asyncio
import contextlib
import logging
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from importlib import metadata
from typing import Any

from mcp import MCPError, types
from mcp.server import Server, ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from cloche._prompt import describe, search
from cloche._records import Approve, Call, Decision, Deny
from cloche._result import Result
from cloche._session import Session
from cloche._tools import ToolsLike, to_tools
from cloche._values import argument_for_approval

Context = ServerRequestContext[str, Any]
Reply = types.CallToolResult | types.InputRequiredResult

_log = logging.getLogger("cloche.mcp")
_NO_FIELDS = {"type": "object", "properties": {}}
_CANNOT_ASK = Deny("it needs a person's approval, which this MCP client cannot ask for")
_RUN = "Runs a Python script that can call tools. Variables last from one call to the next."
_SESSION = "Only if an earlier result gave a session: pass it to keep that call's variables."


class _Refusal(Exception):
    """A request that cannot be served. Its message goes to the model."""


def _reply(text: str, is_error: bool = False) -> types.CallToolResult:
    text = text.encode(errors="backslashreplace").decode()
    return types.CallToolResult(content=[types.TextContent(text=text)], is_error=is_error)


def _question(call: Call) -> str:
    lines = [f"Allow the script to call {call.name}?"]
    lines += [argument_for_approval(name, value, " = ") for name, value in call.args.items()]
    return "\n".join(lines)


def _decision(answer: object) -> Decision:
    action = answer.action if isinstance(answer, types.ElicitResult) else None
    if action == "accept":
        return Approve()
    return Deny("the user declined" if action == "decline" else "the user did not answer")


def _can_ask(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    modes = capabilities.elicitation if capabilities else None
    return modes is not None and (modes.form is not None or modes.url is None)


async def _ask(context: Context, call: Call) -> Decision:
    try:
        answer = await context.session.elicit_form(_question(call), _NO_FIELDS, context.request_id)
    except (MCPError, ValueError):
        return _CANNOT_ASK
    return _decision(answer)


class _Sandbox:
    """One client's session. Its requests take turns."""

    def __init__(self, session: Session, max_chars: int) -> None:
        self.lock = asyncio.Lock()
        self.ticket: str | None = None  # comes back with the answers to the open questions
        self._session = session
        self._max_chars = max_chars
        self._preface = ""

    async def run(self, context: Context, code: str, preface: str) -> Reply:
        async with self.lock:
            self.ticket, self._preface = None, preface
            if self._session.pending:
                self._session.interrupt()
                dropped = (await self._session.aresume({})).for_model(self._max_chars // 4)
                self._preface += (
                    f"The previous script never got its approval:\n{dropped}\n\nThis script:\n"
                )
            return await self._settle(context, await self._session.arun(code))

    async def answer(self, context: Context, answers: Mapping[str, object]) -> Reply:
        async with self.lock:
            decisions = {call.id: _decision(answers.get(call.id)) for call in self._session.pending}
            return await self._settle(context, await self._session.aresume(decisions))

    async def _settle(self, context: Context, result: Result) -> Reply:
        while pending := result.pending:
            decisions: dict[str, Decision]
            if not _can_ask(context):
                decisions = {call.id: _CANNOT_ASK for call in pending}
            elif context.protocol_version in MODERN_PROTOCOL_VERSIONS:
                return self._questions(pending)
            else:
                decisions = {call.id: await _ask(context, call) for call in pending}
            result = await self._session.aresume(decisions)
        return _reply(self._preface + result.for_model(self._max_chars), not result.ok)

    def _questions(self, pending: list[Call]) -> types.InputRequiredResult:
        """From 2026 a server sends no requests: the client repeats its own, with the answers."""
        self.ticket = secrets.token_urlsafe()
        forms = {
            call.id: types.ElicitRequestFormParams(
                message=_question(call), requested_schema=_NO_FIELDS
            )
            for call in pending
        }
        return types.InputRequiredResult(
            input_requests={key: types.ElicitRequest(params=form) for key, form in forms.items()},
            request_state=self.ticket,
        )


class _Sandboxes:
    """Sandboxes by client. When there are too many, the one that was used longest ago goes."""

    def __init__(self, make: Callable[[], _Sandbox], most: int) -> None:
        self._make = make
        self._most = most
        self._by_key: dict[str, _Sandbox] = {}

    @contextlib.asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[str]:
        """Gives the key of a client that has a stream to itself, as on stdio."""
        key = secrets.token_hex()
        try:
            yield key
        finally:
            self._by_key.pop(key, None)

    def run(self, context: Context, code: str, handle: str | None) -> Awaitable[Reply]:
        key, preface = None, ""
        if context.request is None:
            key = context.lifespan_context
        elif context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            key = context.request.headers.get("mcp-session-id")
        # From 2026, nothing in an HTTP request tells one client from another.
        if key is None and handle:
            if handle not in self._by_key:
                raise _Refusal(
                    "That session is unknown or has expired. Leave it out for a new one."
                )
            key = handle
        elif key is None:
            key = secrets.token_hex(12)
            preface = f'To keep these variables, pass session="{key}" next time.\n'
        sandbox = self._by_key.pop(key) if key in self._by_key else self._new()
        self._by_key[key] = sandbox
        return sandbox.run(context, code, preface)

    def answer(
        self, context: Context, ticket: str, answers: Mapping[str, object]
    ) -> Awaitable[Reply]:
        for sandbox in self._by_key.values():
            if sandbox.ticket == ticket:
                sandbox.ticket = None
                return sandbox.answer(context, answers)
        raise _Refusal("That script no longer waits for approval, so this answer ran nothing.")

    def _new(self) -> _Sandbox:
        if len(self._by_key) >= self._most:
            idle = [key for key, each in self._by_key.items() if not each.lock.locked()]
            if not idle:
                raise _Refusal(f"All {self._most} sessions are busy. Try again later.")
            del self._by_key[min(idle, key=lambda key: self._by_key[key].ticket is not None)]
        return self._make()


async def _to_the_end(start: Callable[[], Awaitable[Reply]]) -> Reply:
    """The SDK cancels a handler at every await, and a cell needs to await its own clean-up."""

    async def guarded() -> Reply:
        try:
            return await start()
        except _Refusal as refusal:
            return _reply(str(refusal), True)
        except (Exception, SystemExit) as error:  # noqa: BLE001 - the server goes on
            _log.exception("A tool or callback ended a script")
            return _reply(f"The host ended the script with {type(error).__name__}.", True)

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
        raise _Refusal(f"{params.name} needs the argument {name!r}, of type {cls.__name__}.")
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
    sandboxes = _Sandboxes(
        lambda: _Sandbox(Session(served, **session_options), max_chars), max_sessions
    )

    async def list_tools(context: Context, _: object) -> types.ListToolsResult:
        prompt = served.prompt(max_tokens, **shown)
        return types.ListToolsResult(tools=_listing(prompt, context.request is not None))

    async def dispatch(context: Context, params: types.CallToolRequestParams) -> Reply:
        if params.name == "search_tools":
            found = search(served, _argument(params, "query"), _argument(params, "limit", 10))
            return _reply("\n".join(found) or "No tool matches. An empty query matches all.")
        if params.name == "describe_tool":
            try:
                return _reply(describe(served, _argument(params, "name")))
            except LookupError as error:
                raise _Refusal(str(error)) from None
        if params.name != "run_python":
            raise _Refusal("This server has only run_python, search_tools and describe_tool.")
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
