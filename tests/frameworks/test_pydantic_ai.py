import asyncio
import json
from dataclasses import replace
from datetime import date

import cloche
import pytest
from cloche.integrations.pydantic_ai import CodeMode
from pydantic import BaseModel, Field
from pydantic_ai import (
    Agent,
    ApprovalRequired,
    CallDeferred,
    DeferredToolRequests,
    ModelRetry,
    RunContext,
    Tool,
    ToolApproved,
    ToolDenied,
    ToolReturn,
    UsageLimitExceeded,
    UsageLimits,
    UserError,
)
from pydantic_ai.capabilities import AbstractCapability, HandleDeferredToolCalls, Hooks
from pydantic_ai.exceptions import ToolRetriesExceeded
from pydantic_ai.messages import ModelMessagesTypeAdapter, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import DeltaToolCall, FunctionModel
from pydantic_ai.tools import DeferredToolResults
from shop import BROKEN, EXPLOSION, GATHERED, MENDED, ORDERS, REFUNDS, Shop, in_another_process


def scripted(*turns, offered=None):
    """Each turn is a script or a list of them. After the last it repeats what it was told."""

    def respond(messages, info):
        if offered is not None:
            offered.append({tool.name: tool.description for tool in info.function_tools})
        turn = sum(isinstance(message, ModelResponse) for message in messages)
        if turn >= len(turns):
            return ModelResponse([TextPart(str(messages[-1].parts[0].content))])
        scripts = [turns[turn]] if isinstance(turns[turn], str) else turns[turn]
        calls = enumerate(scripts)
        return ModelResponse(
            [ToolCallPart("run_code", {"code": c}, f"{turn}.{n}") for n, c in calls]
        )

    return FunctionModel(respond)


def make_agent(shop, *turns, tools=(), others=(), offered=None, **options):
    def refund(ctx: RunContext, order_id: str, amount: int) -> str:
        if amount > 100 and not ctx.tool_call_approved:
            raise ApprovalRequired({"why": "large"})
        return shop.refund(order_id, amount)

    return Agent(
        scripted(*turns, offered=offered),
        tools=[shop.get_orders, shop.send_email, refund, *tools],
        capabilities=[CodeMode(**options), *others],
        output_type=[str, DeferredToolRequests],
    )


def replies(result):
    parts = [part for message in result.all_messages() for part in message.parts]
    return [part for part in parts if part.part_kind == "tool-return"]


def answer(agent, result, approval, each=None):
    (call,) = result.output.approvals
    results = result.output.build_results(
        approvals={call.tool_call_id: approval},
        metadata=each and {call.tool_call_id: {"approvals": each}},
    )
    return agent.run_sync(message_history=result.all_messages(), deferred_tool_results=results)


def waiting(result):
    (metadata,) = result.output.metadata.values()
    return metadata["calls"]


def test_the_model_mends_a_failed_script_without_repeating_its_calls(shop, options):
    offered = []
    result = make_agent(shop, BROKEN, MENDED, offered=offered, **options).run_sync("Total?")
    assert result.output == "670"
    assert shop.log == ["orders 7", "email amber@example.com"]
    failure = replies(result)[0]
    assert failure.retry.cause == "model_retry"
    assert "so far 3\nKeyError: 'Total' at line 5" in failure.content
    assert "do not repeat: get_orders(customer_id=7) at line 2, send_email(" in failure.content
    assert list(offered[0]) == ["run_code"]
    assert "async def send_email(to: str, subject: str = 'Hello')" in offered[0]["run_code"]


def test_failures_count_as_retries(shop):
    with pytest.raises(ToolRetriesExceeded):
        make_agent(shop, "1/0", "1/0", max_retries=1).run_sync("Go")


def test_validation_and_hooks_apply_to_inner_calls(shop):
    class Booking(BaseModel):
        day: date
        seats: int = Field(le=4)

    def book(ctx: RunContext[str], booking: Booking, note: str) -> Booking:
        shop.log.append(ctx.deps)
        return booking

    hooks, seen = Hooks(), []

    @hooks.on.before_tool_execute
    def veto(ctx, *, call, tool_def, args):
        seen.append(call.tool_name)
        if call.tool_name == "send_email":
            raise ModelRetry("no email today")
        return args

    code = """
try:
    await book({"day": "2030-01-02", "seats": 9}, "")
except ValueError as error:
    print("less than or equal to 4" in str(error))
try:
    await send_email("amber@example.com")
except Exception as error:
    print(error)
(await book({"day": "2030-01-02", "seats": 2}, "")).day.year
"""
    result = make_agent(shop, code, tools=[book], others=[hooks]).run_sync("Go", deps="deps")
    assert result.output == "True\nno email today\n2030"
    assert seen == ["run_code", "send_email", "book"]
    assert shop.log == ["deps"]


def test_calls_that_are_awaited_together_overlap_unless_the_tool_is_sequential(shop):
    running, overlaps = [], []

    async def work() -> None:
        running.append(None)
        await asyncio.sleep(0.01)
        overlaps.append(len(running))
        running.pop()

    tools = [work, Tool(work, name="alone", sequential=True)]
    code = "import asyncio\nfor f in work, alone: await asyncio.gather(f(), f())"
    make_agent(shop, code, tools=tools).run_sync("Go")
    assert overlaps == [2, 1, 1, 1]


def test_approvals_resume_the_script_where_it_stood(shop, options):
    agent = make_agent(shop, REFUNDS, "len(done)", **options)
    result = agent.run_sync("Refund")
    (call,) = waiting(result)
    assert (call["tool_name"], call["args"]) == ("refund", {"order_id": "a-2", "amount": 250})
    assert call["metadata"] == {"why": "large"}
    result = answer(agent, result, True)
    assert waiting(result)[0]["args"]["order_id"] == "a-3"
    result = answer(agent, result, ToolDenied("too much"))
    denial = "the call of refund() was denied: too much"
    assert replies(result)[0].content == repr(["refunded 20", "refunded 250", denial])
    assert result.output == "3"
    assert shop.log == [
        "email before@example.com",
        "orders 7",
        "refund a-1",
        "refund a-2",
        "email after@example.com",
    ]
    assert b'"cloche"' not in result.all_messages_json()


def resume(history, key="secret"):
    shop = Shop()
    result = make_agent(shop, GATHERED, key=key.encode()).run_sync(
        message_history=ModelMessagesTypeAdapter.validate_json(history),
        deferred_tool_results=DeferredToolResults(approvals={"0.0": True}),
    )
    return [result.output, sorted(shop.log)]


def test_another_process_resumes_from_the_message_history_alone(shop):
    result = make_agent(shop, GATHERED, key=b"secret").run_sync("Refund")
    assert sorted(shop.log) == ["orders 7", "orders 8", "refund a-1"]
    history = result.all_messages_json().decode()
    assert in_another_process(resume, history) == [
        repr([ORDERS, "refunded 20", "refunded 250", "refunded 400"]),
        ["refund a-2", "refund a-3"],
    ]
    with pytest.raises(cloche.SnapshotError):
        resume(history, key="wrong")


def test_each_call_of_a_batch_may_get_its_own_answer(shop):
    agent = make_agent(shop, GATHERED)
    paused = agent.run_sync("Refund")
    second, third = (call["tool_call_id"] for call in waiting(paused))
    for wrong in ({"misspelt": False}, {third: "no"}):
        with pytest.raises(UserError, match="misspelt|ToolDenied"):
            answer(agent, paused, True, wrong)
    smaller = ToolApproved(override_args={"order_id": "a-2", "amount": 200})
    result = answer(agent, paused, True, {second: smaller, third: False})
    assert "'refunded 20', 'refunded 200', PermissionError(" in result.output
    assert "refund a-3" not in shop.log


def test_an_approval_of_other_code_does_not_run_the_waiting_call(shop):
    agent = make_agent(shop, "await refund('a-3', 400)")
    paused = agent.run_sync("Refund")
    edited = ToolApproved(override_args={"code": "await refund('a-3', 150)"})
    with pytest.raises(UserError, match="cannot be overridden"):
        answer(agent, paused, edited)
    assert not shop.log
    assert answer(agent, paused, True).output == "'refunded 400'"


def test_an_uncaught_denial_tells_the_model_what_was_done(shop):
    tool = Tool(shop.refund, name="always_gated", requires_approval=True)
    code = "await send_email('amber@example.com')\nawait always_gated('a-1', 1)"
    agent = make_agent(shop, code, tools=[tool])
    result = answer(agent, agent.run_sync("Go"), False)
    assert result.output.startswith("PermissionError: the call of always_gated() was denied")
    assert "do not repeat: send_email(" in result.output
    assert shop.log == ["email amber@example.com"]


@pytest.mark.parametrize("order", [1, -1])
def test_the_toolset_wrappers_of_other_capabilities_see_inner_calls(shop, order):
    class Gate(AbstractCapability):
        def get_wrapper_toolset(self, toolset):
            return toolset.approval_required(lambda ctx, tool, args: tool.name == "send_email")

    agent = Agent(
        scripted("await send_email('amber@example.com')"),
        tools=[shop.send_email],
        capabilities=[CodeMode(), Gate()][::order],
        output_type=[str, DeferredToolRequests],
    )
    assert waiting(agent.run_sync("Go"))[0]["tool_name"] == "send_email" and not shop.log


def test_a_streamed_run_pauses_and_goes_on_after_a_denial(shop):
    async def respond(messages, info):
        if len(messages) == 1:
            yield {0: DeltaToolCall("run_code", json.dumps({"code": GATHERED}), tool_call_id="a")}
        else:
            yield messages[-1].parts[0].content

    async def stream(*prompt, **options):
        model = FunctionModel(stream_function=respond)
        async with make_agent(shop).run_stream(*prompt, model=model, **options) as result:
            return await result.get_output(), result.all_messages()

    requests, history = asyncio.run(stream("Go"))
    results = requests.build_results(approvals={"a": False})
    output, _ = asyncio.run(stream(message_history=history, deferred_tool_results=results))
    assert "'refunded 20', PermissionError(" in output
    assert sorted(shop.log) == ["orders 7", "orders 8", "refund a-1"]


def test_a_history_that_lost_the_snapshot_does_not_start_the_script_again(shop):
    agent = make_agent(shop, REFUNDS)
    result = agent.run_sync("Refund")
    stripped = [replace(message, metadata=None) for message in result.all_messages()]
    before, results = list(shop.log), result.output.build_results(approve_all=True)
    with pytest.raises(UserError, match="holds no paused script"):
        agent.run_sync(message_history=stripped, deferred_tool_results=results)
    assert shop.log == before


def test_a_handler_approves_without_ending_the_run(shop):
    def decide(ctx, requests):
        verdicts = {c.tool_call_id: c.args_as_dict()["amount"] < 300 for c in requests.approvals}
        return requests.build_results(approvals=verdicts)

    result = make_agent(shop, REFUNDS, others=[HandleDeferredToolCalls(decide)]).run_sync("Go")
    assert result.output.startswith("['refunded 20', 'refunded 250', 'the call of refund() was de")


def test_a_second_script_does_not_displace_one_that_waits(shop):
    agent = make_agent(shop, [GATHERED, "await send_email('second@example.com')"])
    result = answer(agent, agent.run_sync("Go"), True)
    contents = {part.tool_call_id: part.content for part in replies(result)}
    assert "refunded 400" in contents["0.0"] and contents["0.1"].startswith("Not run")
    assert "email second@example.com" not in shop.log


def test_runs_share_no_variables(shop):
    def whoami(ctx: RunContext[str]) -> str:
        return ctx.deps

    first = "assert 'me' not in globals()\nme = await whoami()"
    agent = make_agent(shop, first, "me", tools=[whoami])

    async def all_at_once():
        return await asyncio.gather(*(agent.run("Go", deps=name) for name in "abc"))

    results = [agent.run_sync("Go", deps="z"), *asyncio.run(all_at_once())]
    assert [result.output for result in results] == ["'z'", "'a'", "'b'", "'c'"]


def test_variables_outlast_a_change_of_tools(shop):
    def late() -> int:
        return 2

    tool = Tool(late, prepare=lambda ctx, definition: definition if ctx.run_step > 1 else None)
    result = make_agent(shop, "x = 40\nlate", "x + await late()", tools=[tool]).run_sync("Go")
    assert replies(result)[0].content.startswith("NameError")
    assert result.output == "42"


def test_options_reach_the_session_and_the_description(shop):
    offered, limits = [], cloche.Limits(tool_calls=2)
    turns = "while True: await get_orders(1)", "import json", "'x' * 999"
    options = {"limits": limits, "modules": ["math"], "max_chars": 400}
    agent = make_agent(shop, *turns, offered=offered, direct=["send_email"], **options)
    stop, refusal, long = (part.content for part in replies(agent.run_sync("Go")))
    assert stop.startswith("Stopped") and shop.log == ["orders 1"] * 2
    assert refusal.startswith("ModuleNotFoundError") and len(long) <= 400
    assert sorted(offered[0]) == ["run_code", "send_email"]
    assert "2 tool calls" in offered[0]["run_code"] and "send_email" not in offered[0]["run_code"]


def test_the_usage_limit_counts_inner_calls_and_cannot_be_caught(shop):
    code = "while True:\n try: await get_orders(1)\n except Exception: pass"
    with pytest.raises(UsageLimitExceeded):
        make_agent(shop, code).run_sync("Go", usage_limits=UsageLimits(tool_calls_limit=3))
    assert len(shop.log) == 3


def test_content_for_the_model_is_passed_on(shop):
    def chart() -> ToolReturn:
        return ToolReturn(41, content=["the chart"])

    result = make_agent(shop, "await chart() + 1", tools=[chart]).run_sync("Go")
    assert replies(result)[0].content == "42"
    assert result.all_messages_json().count(b"the chart") == 1


def test_a_deferred_result_is_refused_by_name(shop):
    def later() -> str:
        raise CallDeferred

    with pytest.raises(UserError, match=r"direct=\['later'\]"):
        make_agent(shop, "await later()", tools=[later]).run_sync("Go")


def test_a_script_cannot_make_the_host_unfold_a_value(shop):
    def keep(value: object) -> None:
        shop.log.append("kept")

    result = make_agent(shop, f"{EXPLOSION}await keep(big)", tools=[keep]).run_sync("Go")
    assert result.output.startswith("ValueError: the value is too large") and not shop.log
