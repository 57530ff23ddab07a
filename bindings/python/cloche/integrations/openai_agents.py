"""Code mode for the OpenAI Agents SDK: `Agent(name=..., tools=[code_mode([...])])`.

The SDK applies approvals, guardrails and timeouts only to calls that a model makes. So `run_code` is
an agent used as a tool, and its model is the script: each response is the script's pending calls.
An approval then interrupts the outer run as that of any nested agent does, and the snapshot travels
in the nested run's `tool_input`, which `RunState` stores.
"""

import asyncio
import copy
import dataclasses
import sys
import weakref
from collections.abc import Iterable, Mapping
from contextvars import ContextVar
from typing import Any, NoReturn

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

with needs_extra("openai-agents"):
    import agents
    from agents import Agent, FunctionTool, RunContextWrapper, ToolGuardrailFunctionOutput
    from agents import tool as sdk_tool
    from agents.tool_context import ToolContext
    from openai.types.responses import (
        ResponseFunctionToolCall,
        ResponseOutputItem,
        ResponseOutputMessage,
        ResponseOutputText,
    )

__all__ = ["code_mode"]

# In the nested run's tool_input: {"version": 1, "snapshot": text, "failed": ids, "ending": text}
_STORED = "cloche"
# The settings of the outer run that the nested one must not inherit.
_FOR_REAL_MODELS: dict[str, Any] = dict.fromkeys(
    ["model", "call_model_input_filter", "input_guardrails", "output_guardrails"]
)

_Output = list[ResponseOutputItem]


@dataclasses.dataclass
class _RunCode:
    code: str


class _Conversation:
    """What lasts from script to script in one run."""

    def __init__(self) -> None:
        self.session: cloche.Session | None = None
        self.turn = asyncio.Lock()


class _Script:
    """One call of run_code, from its start or an approval to its end or the next approval."""

    def __init__(self, toolbox: Toolbox, conversation: _Conversation) -> None:
        self.values: dict[str, object] = {}  # the outputs that passed their guardrails, by call id
        self.failed: set[str] = set()  # the calls whose output is an error message
        self.tool_input: dict[str, Any] = {}
        self._toolbox = toolbox
        self._conversation = conversation
        self._session: cloche.Session | None = None  # once the script has started
        self._ending: str | None = None  # for the model, once it has ended

    def attach(self, context: RunContextWrapper[Any]) -> None:
        """Meets the nested run, and loads the script that it had paused, if any."""
        self.tool_input = context.tool_input or {}
        if self._session is None and (stored := self.tool_input.get(_STORED)):
            check_version(stored, "state")
            self._session = self._conversation.session = self._toolbox.open(stored["snapshot"])
            self.failed.update(stored["failed"])
            self._ending = stored["ending"]

    async def respond(self, outputs: Mapping[str, Any], enabled: set[str]) -> _Output:
        """Runs the script to its next calls or its end. `outputs` has the nested run's so far."""
        if self._session is None:
            if outputs:
                raise agents.UserError("the state holds no paused script for this run_code")
            session = self._conversation.session or self._toolbox.open()
            if session.pending:
                return _message(STILL_WAITING)
            self._session = self._conversation.session = session
            self._note(await session.arun(self.tool_input["code"]))
        while self._ending is None:
            requests = [*map(self._toolbox.request, self._session.pending)]
            outcomes = {each.id: self._outcome(each, outputs, enabled) for each in requests}
            if not any(outcomes.values()):
                return [*map(_function_call, requests)]
            self._note(await self._session.aresume({k: v for k, v in outcomes.items() if v}))
        self.tool_input.pop(_STORED, None)
        self._session = None
        return _message(self._ending)

    async def store_if_paused(self) -> None:
        """Values do not survive in the nested run, which keeps text: the script takes them first."""
        if self._session is None:
            return
        ids = [call.id for call in self._session.pending if call.id in self.values]
        if ids:
            returns = {each: cloche.Return(self.values[each]) for each in ids}
            self._note(await self._session.aresume(returns))
        self.tool_input[_STORED] = {
            "version": VERSION,
            "snapshot": self._toolbox.save(self._session),
            "failed": sorted(self.failed),
            "ending": self._ending,
        }

    def abandon(self) -> None:
        if self._session is not None:
            self._session.abandon()

    def _note(self, result: cloche.Result) -> None:
        self._ending = None if result.pending else self._toolbox.text(result)

    def _outcome(
        self, request: Request, outputs: Mapping[str, Any], enabled: set[str]
    ) -> Outcome | None:
        if request.id in self.values:
            return cloche.Return(self.values.pop(request.id))
        if request.id in self.failed:
            return cloche.Raise(RuntimeError(str(outputs[request.id])))
        if request.id in outputs:  # a person or a guardrail has rejected it
            return cloche.Deny(str(outputs[request.id]))
        return None if request.name in enabled else cloche.Deny("the tool is not enabled")


_script: ContextVar[_Script] = ContextVar("cloche_script")


def _message(text: str) -> _Output:
    content = ResponseOutputText(type="output_text", text=text, annotations=[])
    return [
        ResponseOutputMessage(
            type="message", id=NAME, role="assistant", status="completed", content=[content]
        )
    ]


def _function_call(request: Request) -> ResponseFunctionToolCall:
    return ResponseFunctionToolCall(
        type="function_call", call_id=request.id, name=request.name, arguments=request.arguments
    )


class _ScriptAsModel(agents.Model):
    async def get_response(
        self,
        system_instructions: str | None,
        input: str | list[Any],
        model_settings: agents.ModelSettings,
        tools: list[agents.Tool],
        *args: Any,
        **keywords: Any,
    ) -> agents.ModelResponse:
        items = [] if isinstance(input, str) else input
        outputs = {item["call_id"]: item["output"] for item in items if "output" in item}
        output = await _script.get().respond(outputs, {tool.name for tool in tools})
        return agents.ModelResponse(output=output, usage=agents.Usage(), response_id=None)

    def stream_response(self, *args: Any, **keywords: Any) -> NoReturn:
        raise agents.UserError("the agent behind run_code cannot be streamed by itself")


def _instructions(context: RunContextWrapper[Any], agent: Agent[Any]) -> str:
    _script.get().attach(context)
    return ""


@agents.tool_input_guardrail
def _load_script(data: agents.ToolInputGuardrailData) -> ToolGuardrailFunctionOutput:
    """An approved call runs before the model is asked, and must not if its script is lost."""
    _script.get().attach(data.context)
    return ToolGuardrailFunctionOutput.allow()


@agents.tool_output_guardrail
def _keep_value(data: agents.ToolOutputGuardrailData) -> ToolGuardrailFunctionOutput:
    """As the last guardrail, it sees only what the others have allowed."""
    script, call_id = _script.get(), data.context.tool_call_id
    if call_id not in script.failed:
        script.values[call_id] = data.output
    return ToolGuardrailFunctionOutput.allow()


def _watched(tool: FunctionTool) -> FunctionTool:
    """A copy that tells the script its value, and which outputs are really error messages."""

    async def on_failure(context: Any, error: Exception) -> str:
        _script.get().failed.add(context.tool_call_id)
        message = await sdk_tool.maybe_invoke_function_tool_failure_error_function(
            function_tool=tool, context=context, error=error
        )
        if message is None:
            raise error
        return message

    def on_timeout(context: Any, error: Exception) -> Any:
        _script.get().failed.add(context.tool_call_id)
        word = tool.timeout_error_function
        return word(context, error) if word else str(error)

    watched = sdk_tool.set_function_tool_failure_error_function(copy.copy(tool), on_failure)
    watched.timeout_error_function = on_timeout
    watched.tool_input_guardrails = [_load_script, *(tool.tool_input_guardrails or ())]
    watched.tool_output_guardrails = [*(tool.tool_output_guardrails or ()), _keep_value]
    return watched


def _loosened(schema: Any) -> Any:
    """A strict schema requires every property, and drops a default of None. The tool checks again."""
    if not isinstance(schema, dict):
        return schema
    copied = dict(schema)
    for key in {"properties", "$defs"} & schema.keys():
        copied[key] = {name: _loosened(part) for name, part in schema[key].items()}
    if isinstance(schema.get("required"), list):
        fields = schema.get("properties", {})
        copied["required"] = [name for name in schema["required"] if _is_needed(fields.get(name))]
    return copied


def _is_needed(field: object) -> bool:
    if not isinstance(field, dict):
        return True
    return "default" not in field and {"type": "null"} not in field.get("anyOf", ())


def _spec(tool: object) -> Spec:
    """Refuses a tool whose rules would not hold inside a script."""
    if not isinstance(tool, FunctionTool):
        advice = ": wrap it in function_tool()" * callable(tool)
        raise TypeError(f"code_mode takes function tools, not {type(tool).__name__}{advice}")
    origin = sdk_tool.get_function_tool_origin(tool)
    reasons = {
        "is an agent": origin and origin.type == agents.ToolOriginType.AGENT_AS_TOOL,
        "is in a namespace": tool.qualified_name != tool.name,
        "is loaded on demand": tool.defer_loading,
        "restricts its callers": tool.allowed_callers,
    }
    if reason := next(filter(reasons.get, reasons), None):
        raise ValueError(f"{tool.name} {reason}: give it to the agent directly")
    parameters = _loosened(tool.params_json_schema)
    return Spec(tool.name, tool.description, parameters, tool.output_json_schema)


def _on_error(context: RunContextWrapper[Any], error: Exception) -> str:
    """Only a malformed call of run_code is for the model to mend. A tripwire ends the run."""
    if isinstance(error, agents.ModelBehaviorError) and not _script.get().tool_input:
        return f'{error}. Send {{"code": "..."}}.'
    raise error


def code_mode(
    tools: Iterable[FunctionTool],
    *,
    hooks: agents.RunHooks[Any] | None = None,
    max_chars: int = 8000,
    key: bytes | str | None = None,
    **options: Any,
) -> FunctionTool:
    """The function tool `run_code`, whose scripts call `tools`. Each run has a session of its own.

    `hooks` see the inner calls, `max_chars` cuts what the model reads, and `key` signs the snapshot
    of a script that waits for an approval. `options` are `Session`'s.
    """
    tools = list(tools)
    toolbox = Toolbox(map(_spec, tools), Settings(max_chars, options, key))
    conversations: dict[int, _Conversation] = {}
    agent = Agent[Any](
        name=NAME, instructions=_instructions, model=_ScriptAsModel(), tools=[*map(_watched, tools)]
    )
    run_code = agent.as_tool(
        NAME,
        toolbox.description,
        parameters=_RunCode,
        max_turns=sys.maxsize,  # the limit is the session's tool_calls
        hooks=hooks,
        failure_error_function=_on_error,
    )
    run_nested = run_code.on_invoke_tool

    def conversation_of(context: ToolContext[Any]) -> _Conversation:
        # Of all that a tool's context holds, only the table of approvals belongs to exactly one run.
        # Nested agents share `usage`, which can be watched for the end of the outermost.
        table = context._approvals
        if id(table) not in conversations:
            conversations[id(table)] = _Conversation()
            weakref.finalize(context.usage, lambda: conversations.pop(id(table)))
        return conversations[id(table)]

    async def invoke(context: ToolContext[Any], arguments: str) -> Any:
        if context.run_config is not None:
            context.run_config = dataclasses.replace(context.run_config, **_FOR_REAL_MODELS)
        conversation = conversation_of(context)
        async with conversation.turn:
            script = _Script(toolbox, conversation)
            token = _script.set(script)
            try:
                output = await run_nested(context, arguments)
                await script.store_if_paused()
            except BaseException:
                script.abandon()
                raise
            finally:
                _script.reset(token)
        return output

    run_code.on_invoke_tool = invoke
    return run_code
