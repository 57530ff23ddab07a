"""Code mode for Pydantic AI: `Agent(model, tools=[...], capabilities=[CodeMode()])`."""

import asyncio
import copy
import json
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Any

import cloche
from cloche.integrations._run_code import (
    NAME,
    STILL_WAITING,
    VERSION,
    Outcome,
    Request,
    Spec,
    Toolbox,
    check_version,
)
from cloche.integrations._shared import Settings, needs_extra

with needs_extra("pydantic-ai"):
    from pydantic_ai import CallToolsNode, RunContext, Tool
    from pydantic_ai.capabilities import AbstractCapability, AgentNode, CapabilityOrdering
    from pydantic_ai.exceptions import (
        AgentRunError,
        ApprovalRequired,
        CallDeferred,
        ModelRetry,
        ToolFailed,
        UserError,
    )
    from pydantic_ai.messages import ModelResponse, ToolCallPart, ToolReturn, UserContent
    from pydantic_ai.tool_manager import ToolManager
    from pydantic_ai.tools import ToolApproved, ToolDefinition, ToolDenied
    from pydantic_ai.toolsets import AbstractToolset, ToolsetTool, WrapperToolset

__all__ = ["CodeMode"]

# In the metadata of the response that called run_code: {"version": 1, "paused": {call id: snapshot}}
_STORED = "cloche"


def _signature(code: str) -> None: ...


_RUN_CODE = Tool(_signature, name=NAME)


class CodeMode(AbstractCapability[Any]):
    """Replaces the agent's tools by one toolset, whose `run_code` runs scripts that call them.

    Each run has a session of its own. `direct` names tools that the model goes on calling itself.
    `max_retries` is how many scripts may fail in a row, `max_chars` cuts what the model reads, and
    `key` signs the snapshot of a script that waits for an approval. `options` are `Session`'s.
    """

    def __init__(
        self,
        *,
        direct: Collection[str] = (),
        max_retries: int = 5,
        max_chars: int = 8000,
        key: bytes | str | None = None,
        **options: Any,
    ) -> None:
        if isinstance(direct, str):
            raise TypeError("direct must be a list of names, not one str")
        self._direct = frozenset(direct)
        self._max_retries = max_retries
        self._settings = Settings(max_chars, options, key)

    @classmethod
    def get_serialization_name(cls) -> None:
        return None

    def get_ordering(self) -> CapabilityOrdering:
        """The wrappers of other capabilities must go inside, where they see the inner calls."""
        return CapabilityOrdering(position="outermost")

    def get_wrapper_toolset(self, toolset: AbstractToolset[Any]) -> AbstractToolset[Any]:
        return _CodeToolset(toolset, self._direct, self._max_retries, _Scripts(self._settings))

    async def before_node_run(
        self, ctx: RunContext[Any], *, node: AgentNode[Any]
    ) -> AgentNode[Any]:
        """Lets a paused script go on after a denial, which is its inner calls' and not its own.

        The framework would answer the model itself, and say nothing of what was already done.
        """
        if isinstance(node, CallToolsNode) and node.tool_call_results:
            for call_id in _paused_in(node.model_response):
                answer = node.tool_call_results.get(call_id)
                if isinstance(answer, ToolApproved) and answer.override_args is not None:
                    raise UserError(
                        "the script of this run_code has begun, so its arguments cannot be "
                        "overridden. Deny it, or answer its inner calls one by one"
                    )
                if isinstance(answer, ToolDenied):
                    node.tool_call_results[call_id] = ToolApproved()
                    given = node.tool_call_metadata or {}
                    node.tool_call_metadata = {**given, call_id: {_STORED: answer}}
        return node


def _paused_in(response: ModelResponse) -> dict[str, str]:
    stored = (response.metadata or {}).get(_STORED, {"version": VERSION, "paused": {}})
    check_version(stored, "message history")
    return dict(stored["paused"])


def _swap_snapshot(ctx: RunContext[Any], snapshot: str | None) -> str | None:
    """Replaces what the message history holds for this call of run_code, and gives what it held."""
    for index, message in reversed(list(enumerate(ctx.messages))):
        if isinstance(message, ModelResponse) and ctx.tool_call_id is not None:
            paused = _paused_in(message)
            earlier = paused.pop(ctx.tool_call_id, None)
            metadata = {k: v for k, v in (message.metadata or {}).items() if k != _STORED}
            if snapshot is not None:
                paused[ctx.tool_call_id] = snapshot
            if paused:
                metadata[_STORED] = {"version": VERSION, "paused": paused}
            ctx.messages[index] = replace(message, metadata=metadata or None)
            return earlier
    return None


class _Calls:
    """The inner calls of one run_code, which go through a tool manager of the agent's."""

    def __init__(self, manager: ToolManager[Any], ctx: RunContext[Any]) -> None:
        self.waiting: dict[str, dict[str, Any]] = {}  # for an approval, by id
        self.content: list[UserContent] = []  # what tools want the model to see
        self._manager = manager
        self._ctx = ctx
        metadata = ctx.tool_call_metadata or {}
        self._answers: Mapping[str, object] = metadata.get("approvals", {})
        self._default_answer: object = metadata.get(_STORED, True)

    async def make(self, requests: list[Request], is_answered: bool) -> dict[str, Outcome]:
        """Runs a batch. A call that needs an approval gets no outcome, and joins `waiting`."""
        if limits := self._ctx.usage_limits:
            usage = copy.copy(self._ctx.usage)
            usage.tool_calls += len(requests)
            limits.check_before_tool_call(usage)
        parts = [ToolCallPart(each.name, each.arguments, each.id) for each in requests]
        is_serial = self._manager.get_parallel_execution_mode() == "sequential"
        if is_serial or any(map(self._manager.is_sequential, parts)):
            outcomes = [await self._make_one(part, is_answered) for part in parts]
        else:
            tasks = [asyncio.ensure_future(self._make_one(part, is_answered)) for part in parts]
            try:
                outcomes = await asyncio.gather(*tasks)
            finally:
                for task in tasks:
                    task.cancel()
        return {part.tool_call_id: outcome for part, outcome in zip(parts, outcomes) if outcome}

    async def _make_one(self, part: ToolCallPart, is_answered: bool) -> Outcome | None:
        if is_answered:
            answer = self._answers.get(part.tool_call_id, self._default_answer)
            if isinstance(answer, ToolDenied):
                return cloche.Deny(answer.message)
            if answer is False:
                return cloche.Deny("")
            if isinstance(answer, ToolApproved) and answer.override_args is not None:
                part = replace(part, args=answer.override_args)
        try:
            value = await self._manager.handle_call(
                part,
                approved=is_answered,
                metadata=self._ctx.tool_call_metadata if is_answered else None,
                wrap_validation_errors=False,
            )
        except ApprovalRequired as required:
            self.waiting[part.tool_call_id] = {
                "tool_call_id": part.tool_call_id,
                "tool_name": part.tool_name,
                "args": json.loads(part.args_as_json_str()),
                "metadata": required.metadata,
            }
            return None
        except CallDeferred as deferred:
            advice = f"CodeMode(direct=[{part.tool_name!r}]) leaves it to the model"
            raise UserError(f"a script cannot wait for a deferred result: {advice}") from deferred
        except (AgentRunError, UserError):
            raise
        except Exception as error:  # noqa: BLE001 - it is the script's to handle
            return cloche.Raise(error)
        return self._outcome_of(value)

    def _outcome_of(self, value: object) -> Outcome:
        if isinstance(value, ToolDenied):
            return cloche.Deny(value.message)
        if not isinstance(value, ToolReturn):
            return cloche.Return(value)
        self.content += [value.content] if isinstance(value.content, str) else value.content or []
        return cloche.Return(value.return_value)

    def check_answers(self, pending: list[cloche.Call]) -> None:
        """A denial that is misspelt must not pass for an approval."""
        ids = {call.id for call in pending}
        for key, answer in self._answers.items():
            if key not in ids:
                raise UserError(f"no call that waits for an approval has the id {key!r}")
            if not isinstance(answer, (bool, ToolApproved, ToolDenied)):
                raise UserError(f"answer {key!r} with a bool, ToolApproved or ToolDenied")


class _Scripts:
    """The session of one run."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self._toolbox: Toolbox | None = None
        self._session: cloche.Session | None = None
        self._is_outdated = False  # the session has the tools of an earlier step
        self._paused_in_step: int | None = None

    def offer(self, specs: list[Spec]) -> str:
        """Takes the tools of a step, and gives the description of run_code."""
        if self._toolbox is None or self._toolbox.specs != specs:
            self._toolbox = Toolbox(specs, self.settings)
            self._is_outdated = True
        return self._toolbox.description

    async def run(self, code: str, ctx: RunContext[Any], calls: _Calls) -> ToolReturn[str]:
        toolbox = self._toolbox
        assert toolbox is not None
        if ctx.tool_call_approved:
            session = self._restore(toolbox, ctx, calls)
            requests = [*map(toolbox.request, session.pending)]
            result = await session.aresume(await calls.make(requests, is_answered=True))
        else:
            session = self._idle_session(toolbox, ctx)
            result = await session.arun(code)
        while new := [call for call in result.pending if call.id not in calls.waiting]:
            requests = [*map(toolbox.request, new)]
            result = await session.aresume(await calls.make(requests, is_answered=False))
        if result.pending:
            self._paused_in_step = ctx.run_step
            _swap_snapshot(ctx, toolbox.save(session))
            raise ApprovalRequired({"calls": [calls.waiting[call.id] for call in result.pending]})
        if not result.ok:
            raise ModelRetry(toolbox.text(result))
        return ToolReturn(toolbox.text(result), content=calls.content or None)

    def _restore(self, toolbox: Toolbox, ctx: RunContext[Any], calls: _Calls) -> cloche.Session:
        snapshot = _swap_snapshot(ctx, None)
        if snapshot is None:
            raise UserError(
                "run_code was approved, but the message history holds no paused script for it, and "
                "starting again could repeat its calls. Keep the metadata of the messages, and "
                "require approval for the inner tools rather than for run_code"
            )
        try:
            self._session = toolbox.open(snapshot)
            calls.check_answers(self._session.pending)
        except BaseException:  # nothing has run, so it may be tried again
            _swap_snapshot(ctx, snapshot)
            raise
        self._is_outdated, self._paused_in_step = False, None
        return self._session

    def _idle_session(self, toolbox: Toolbox, ctx: RunContext[Any]) -> cloche.Session:
        if self._paused_in_step == ctx.run_step:
            raise ToolFailed(STILL_WAITING)
        if self._session is not None:
            self._session.abandon()
        if self._session is None or self._is_outdated:
            snapshot = toolbox.save(self._session) if self._session else None
            self._session = toolbox.open(snapshot)
            self._is_outdated = False
        return self._session


@dataclass(kw_only=True)
class _RunCodeTool(ToolsetTool[Any]):
    inner: dict[str, ToolsetTool[Any]]


@dataclass
class _CodeToolset(WrapperToolset[Any]):
    direct: frozenset[str]
    max_retries: int
    scripts: _Scripts

    async def for_run(self, ctx: RunContext[Any]) -> AbstractToolset[Any]:
        wrapped = await self.wrapped.for_run(ctx)
        return replace(self, wrapped=wrapped, scripts=_Scripts(self.scripts.settings))

    async def get_tools(self, ctx: RunContext[Any]) -> dict[str, ToolsetTool[Any]]:
        tools = await self.wrapped.get_tools(ctx)
        if NAME in tools:
            raise UserError(f"the agent has a tool named {NAME} already")
        inner = {name: tool for name, tool in tools.items() if self._wraps(tool.tool_def)}
        specs = [
            Spec(each.name, each.description or "", each.parameters_json_schema, each.return_schema)
            for each in (tool.tool_def for tool in inner.values())
        ]
        definition = ToolDefinition(
            name=NAME,
            description=self.scripts.offer(specs),
            parameters_json_schema=_RUN_CODE.function_schema.json_schema,
            sequential=True,
        )
        run_code = _RunCodeTool(
            toolset=self,
            tool_def=definition,
            max_retries=self.max_retries,
            args_validator=_RUN_CODE.function_schema.validator,
            inner=inner,
        )
        return {name: tool for name, tool in tools.items() if name not in inner} | {NAME: run_code}

    def _wraps(self, tool: ToolDefinition) -> bool:
        """The others are run elsewhere, or mean something to the framework or the provider."""
        is_special = tool.tool_kind or tool.defer_loading or tool.unless_native or tool.with_native
        is_function = tool.kind in ("function", "unapproved")
        return is_function and not is_special and tool.name not in self.direct

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[Any], tool: ToolsetTool[Any]
    ) -> Any:
        if not isinstance(tool, _RunCodeTool):
            return await self.wrapped.call_tool(name, tool_args, ctx, tool)
        assert ctx.tool_manager is not None
        manager = replace(ctx.tool_manager, toolset=self.wrapped, tools=tool.inner)
        return await self.scripts.run(tool_args["code"], ctx, _Calls(manager, ctx))
