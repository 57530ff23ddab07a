"""Code mode for LangChain and LangGraph: a tool whose session lives in the graph's state.

LangGraph runs an interrupted node again from its start, but gives back the recorded result of each
task that had finished. So every stretch of the script and every inner call is a task, and the
stretch that ends at an interrupt records a snapshot.
"""

import contextlib
import functools
import json
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from typing import Annotated, Any, TypedDict

import cloche
from cloche.integrations._run_code import (
    NAME,
    VERSION,
    Outcome,
    Request,
    Spec,
    Toolbox,
    check_version,
)
from cloche.integrations._shared import Settings, needs_extra

with needs_extra("langchain"):
    from langchain.agents.middleware.types import AgentState, PrivateStateAttr
    from langchain_core.messages import AIMessage, ToolMessage
    from langchain_core.tools import BaseTool, StructuredTool, ToolException
    from langchain_core.utils.function_calling import convert_to_openai_function
    from langgraph.errors import GraphInterrupt
    from langgraph.func import task
    from langgraph.prebuilt import ToolNode, ToolRuntime
    from langgraph.prebuilt.tool_node import ToolCallRequest
    from langgraph.types import Command
    from typing_extensions import NotRequired

__all__ = ["CodeModeState", "code_mode"]

_FIELD = "cloche_session"
_ONE_AT_A_TIME = "Not run: a message may hold only one script. Send this one again."
_RESULT_LOST = "the call was made, but its result was lost when the graph failed"
_NOT_KEPT = "The variables are now as they were before this script"
_SCRIPT_LOST = "The graph failed during this script, so its variables are lost."

_Reply = ToolMessage | Command[Any]


def _newest(_: str, snapshot: str) -> str:
    return snapshot


class CodeModeState(AgentState[Any]):
    """An agent's state, with a snapshot of its session that is neither input nor output."""

    # The reducer also makes it start as "", so a state that lacks the field can be told.
    cloche_session: NotRequired[Annotated[str, PrivateStateAttr, _newest]]


class _Step(TypedDict, total=False):
    """How a stretch of the script ended. The checkpointer stores it."""

    version: int
    calls: list[list[str]]  # to be made next, each a Request
    waiting: list[str]  # the ids of the open calls, once all of them have interrupted
    text: str  # for the model, once the script has ended
    ok: bool
    snapshot: str  # unless there are calls
    # With the first calls: an empty snapshot, to try the key before an approved call runs.
    seal: str


def code_mode(
    tools: Iterable[BaseTool | Callable[..., Any]],
    *,
    max_chars: int = 8000,
    key: bytes | str | None = None,
    **options: Any,
) -> BaseTool:
    """The tool `run_code`, whose scripts call `tools`. The graph's state must be a `CodeModeState`.

    `max_chars` cuts what the model reads, `key` signs the snapshots, and `options` are `Session`'s.
    """
    tools = list(tools)
    if any(isinstance(each, cloche.Tool) for each in tools):
        raise TypeError(
            "code_mode takes LangChain's tools or plain functions, not what cloche.tool gives. "
            "For an approval, call interrupt() in the tool"
        )
    node = ToolNode(tools, handle_tool_errors=True, wrap_tool_call=_watch, awrap_tool_call=_awatch)
    toolbox = Toolbox(map(_spec, node.tools_by_name.values()), Settings(max_chars, options, key))

    def run_code(code: str, runtime: ToolRuntime[Any, Any]) -> _Reply:
        run = _Run(toolbox, node, code, runtime)
        while run.reply is None:
            requests = run.follow(_step_task(run).result())
            for request, future in [(each, _call_task(run, each)) for each in requests]:
                with run.noting_interrupt(request):
                    future.result()
        return run.reply

    async def arun_code(code: str, runtime: ToolRuntime[Any, Any]) -> _Reply:
        run = _Run(toolbox, node, code, runtime)
        while run.reply is None:
            requests = run.follow(await _step_task(run))
            for request, future in [(each, _async_call_task(run, each)) for each in requests]:
                with run.noting_interrupt(request):
                    await future
        return run.reply

    return StructuredTool.from_function(run_code, arun_code, NAME, toolbox.description)


def _spec(tool: BaseTool) -> Spec:
    return Spec(tool.name, tool.description, convert_to_openai_function(tool)["parameters"])


def _field(state: object, name: str) -> Any:
    return state.get(name) if isinstance(state, Mapping) else getattr(state, name, None)


class _Run:
    """One pass through a call of run_code. After an interrupt, a new pass retraces the steps."""

    def __init__(
        self, toolbox: Toolbox, node: ToolNode, code: str, runtime: ToolRuntime[Any, Any]
    ) -> None:
        self.node = node
        self.reply: _Reply | None = None
        self._toolbox = toolbox
        self._code = code
        self._runtime = runtime
        self._session: cloche.Session | None = None  # only once a step has really run
        self._last: _Step | None = None
        self._made: list[Request] = []
        self._outcomes: dict[str, Outcome] = {}
        self._interrupts: dict[str, GraphInterrupt] = {}
        if _field(runtime.state, _FIELD) is None:
            raise TypeError("run_code keeps its session in the state: use CodeModeState as schema")
        if not self._is_first_script():
            self.reply = self._message(_ONE_AT_A_TIME, ok=False)

    def advance(self) -> _Step:
        """Runs the script until it ends, makes new calls, or can only wait for an interrupt."""
        toolbox, last = self._toolbox, self._last
        if last is None:
            self._session = toolbox.open(_field(self._runtime.state, _FIELD))
            result = self._session.run(self._code)
        else:
            if self._session is None and "snapshot" not in last:
                return {"text": self._loss(), "ok": False}
            self._session = self._session or toolbox.open(last["snapshot"])
            lost = cloche.Raise(RuntimeError(_RESULT_LOST))
            ended = [call.id for call in self._session.pending if call.id not in self._interrupts]
            result = self._session.resume({each: self._outcomes.pop(each, lost) for each in ended})
        if new := [call for call in result.pending if call.id not in self._interrupts]:
            step: _Step = {"calls": [list(toolbox.request(call)) for call in new]}
            return step if last else {**step, "seal": toolbox.save(toolbox.open())}
        if result.pending:
            waiting = [call.id for call in result.pending]
            return {"waiting": waiting, "snapshot": toolbox.save(self._session)}
        try:
            snapshot = toolbox.save(self._session)
            toolbox.open(snapshot).close()  # one that passes the limits would fail every later run
        except cloche.SnapshotError as error:
            return {"text": f"{toolbox.text(result)}\n{_NOT_KEPT} ({error}).", "ok": result.ok}
        return {"text": toolbox.text(result), "ok": result.ok, "snapshot": snapshot}

    def follow(self, step: _Step) -> list[Request]:
        """Takes a step, new or recorded, and gives the calls to make. It may interrupt the node."""
        check_version(step, "checkpoint")
        if "seal" in step and self._session is None:
            self._toolbox.open(step["seal"])
        self._last = step
        if "text" in step:
            update: dict[str, Any] = {"messages": [self._message(step["text"], step["ok"])]}
            if "snapshot" in step:
                update[_FIELD] = step["snapshot"]
            self.reply = Command(update=update)
        elif "waiting" in step and all(each in self._interrupts for each in step["waiting"]):
            raised = [self._interrupts[each] for each in step["waiting"]]
            raise GraphInterrupt([interrupt for each in raised for interrupt in each.args[0]])
        requests = [Request(*call) for call in step.get("calls", ())]
        self._made += requests
        return requests

    @contextlib.contextmanager
    def noting_interrupt(self, request: Request) -> Iterator[None]:
        try:
            yield
        except GraphInterrupt as interrupt:
            self._interrupts[request.id] = interrupt

    def node_input(self, request: Request) -> dict[str, Any]:
        arguments = json.loads(request.arguments)
        call = {"type": "tool_call", "id": request.id, "name": request.name, "args": arguments}
        return {"__type": "tool_call_with_context", "tool_call": call, "state": self._runtime.state}

    def take_output(self, request: Request, output: object) -> None:
        if not isinstance(output, dict):
            raise TypeError(f"{request.name} returned a Command: give it to the agent directly")
        self._outcomes[request.id] = output["messages"][0].artifact

    def _is_first_script(self) -> bool:
        """Scripts that ran side by side would overwrite each other's variables."""
        messages = reversed(_field(self._runtime.state, "messages") or ())
        calls = next((each.tool_calls for each in messages if isinstance(each, AIMessage)), [])
        ids = [call["id"] for call in calls if call["name"] == NAME]
        return self._runtime.tool_call_id not in ids[1:]

    def _loss(self) -> str:
        listed = ", ".join(f"{each.name}({each.arguments[:100]})" for each in self._made[-20:])
        return f"{_SCRIPT_LOST} It made {len(self._made)} calls. Do not repeat: {listed}."

    def _message(self, text: str, ok: bool) -> ToolMessage:
        call_id = self._runtime.tool_call_id
        return ToolMessage(
            text, tool_call_id=call_id, name=NAME, status="success" if ok else "error"
        )


def _named_task(name: str) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """The name is part of a task's id in stored checkpoints, so it must never change."""
    return task(name=name)


@_named_task("run_code_step")
def _step_task(run: _Run) -> _Step:
    return {"version": VERSION, **run.advance()}


@_named_task("run_code_call")
def _call_task(run: _Run, request: Request) -> None:
    run.take_output(request, run.node.invoke(run.node_input(request)))


@_named_task("run_code_call")
async def _async_call_task(run: _Run, request: Request) -> None:
    run.take_output(request, await run.node.ainvoke(run.node_input(request)))


class _Witness:
    """Sees what a tool returns or raises, before LangChain makes text of it."""

    def __init__(self, request: ToolCallRequest) -> None:
        assert request.tool is not None
        self._tool = tool = request.tool
        self._value: Any = None
        self._error: Exception | None = None

        @functools.wraps(tool._run)
        def run(*args: Any, **keywords: Any) -> Any:
            with self._noting_error():
                self._value = tool._run(*args, **keywords)
            return self._value

        @functools.wraps(tool._arun)
        async def arun(*args: Any, **keywords: Any) -> Any:
            with self._noting_error():
                self._value = await tool._arun(*args, **keywords)
            return self._value

        self.request = request.override(tool=tool.model_copy(update={"_run": run, "_arun": arun}))

    @contextlib.contextmanager
    def _noting_error(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            self._error = error
            raise

    def with_outcome(self, reply: _Reply) -> _Reply:
        """The reply, with the script's side of it as the artifact."""
        if not isinstance(reply, ToolMessage):
            return reply
        outcome: Outcome
        if reply.status == "error":
            is_reworded = isinstance(self._error, ToolException) and self._tool.handle_tool_error
            error = None if is_reworded else self._error
            outcome = cloche.Raise(error or ValueError(reply.text))
        elif isinstance(self._value, ToolMessage):
            outcome = cloche.Return(reply.content)
        else:
            has_artifact = self._tool.response_format == "content_and_artifact"
            outcome = cloche.Return(self._value[0] if has_artifact else self._value)
        return reply.model_copy(update={"artifact": outcome})


def _watch(request: ToolCallRequest, execute: Callable[[ToolCallRequest], _Reply]) -> _Reply:
    witness = _Witness(request)
    return witness.with_outcome(execute(witness.request))


async def _awatch(
    request: ToolCallRequest, execute: Callable[[ToolCallRequest], Awaitable[_Reply]]
) -> _Reply:
    witness = _Witness(request)
    return witness.with_outcome(await execute(witness.request))
