"""The code-mode server's sessions, one for each client, and the approvals that they ask for."""

import asyncio
import contextlib
import secrets
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from typing import Any

from mcp import MCPError, types
from mcp.server import ServerRequestContext
from mcp.types.version import MODERN_PROTOCOL_VERSIONS

from cloche import Approve, Call, Deny, Result, Session
from cloche._values import argument_for_approval

Decision = Approve | Deny
Context = ServerRequestContext[str, Any]
Reply = types.CallToolResult | types.InputRequiredResult

# The SDK does not tell when an HTTP client has gone, so their keys would pile up.
_MOST_DROPPED = 100_000
_DROPPED = (
    "Nothing ran. The server dropped this client's idle session to make room for others, so its"
    " variables are gone. The next script starts in an empty session."
)
_NO_FIELDS = {"type": "object", "properties": {}}
_CANNOT_ASK = Deny("it needs a person's approval, which this MCP client cannot ask for")


class Refusal(Exception):
    """A request that cannot be served. Its message goes to the model."""


def reply(text: str, is_error: bool = False) -> types.CallToolResult:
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
        return reply(self._preface + result.for_model(self._max_chars), not result.ok)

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


class Sandboxes:
    """Sandboxes by client. When there are too many, the one that was used longest ago goes."""

    def __init__(self, make: Callable[[], Session], most: int, max_chars: int) -> None:
        self._make = make
        self._max_chars = max_chars
        self._most = most
        self._by_key: dict[str, _Sandbox] = {}
        self._dropped: dict[str, None] = {}  # the keys of clients that are yet to be told

    @contextlib.asynccontextmanager
    async def lifespan(self, _: object) -> AsyncIterator[str]:
        """Gives the key of a client that has a stream to itself, as on stdio."""
        key = secrets.token_hex()
        try:
            yield key
        finally:
            self._by_key.pop(key, None)
            self._dropped.pop(key, None)

    def run(self, context: Context, code: str, handle: str | None) -> Awaitable[Reply]:
        key, preface = None, ""
        if context.request is None:
            key = context.lifespan_context
        elif context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
            key = context.request.headers.get("mcp-session-id")
        if key in self._dropped:
            del self._dropped[key]
            raise Refusal(_DROPPED)
        # From 2026, nothing in an HTTP request tells one client from another.
        if key is None and handle:
            if handle not in self._by_key:
                raise Refusal("That session is unknown or has expired. Leave it out for a new one.")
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
        raise Refusal("That script no longer waits for approval, so this answer ran nothing.")

    def _new(self) -> _Sandbox:
        if len(self._by_key) >= self._most:
            idle = [key for key, each in self._by_key.items() if not each.lock.locked()]
            if not idle:
                raise Refusal(f"All {self._most} sessions are busy. Try again later.")
            oldest = min(idle, key=lambda key: self._by_key[key].ticket is not None)
            del self._by_key[oldest]
            self._dropped[oldest] = None
            if len(self._dropped) > _MOST_DROPPED:
                del self._dropped[next(iter(self._dropped))]
        return _Sandbox(self._make(), self._max_chars)
