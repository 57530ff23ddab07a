import asyncio
import gc
import weakref
from datetime import date

import agents
import cloche
import pytest
from agents import Agent, RunConfig, Runner, RunState, function_tool
from agents import ToolGuardrailFunctionOutput as Verdict
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from cloche.integrations.openai_agents import code_mode
from pydantic import BaseModel
from shop import BROKEN, GATHERED, MENDED, ORDERS, REFUNDS, Shop, in_another_process


def scripted(*turns):
    """Each turn is a script or a list of them. After the last it repeats what it was told."""

    def respond(call):
        outputs = [item for item in call.input if "output" in item]
        number = len({item["call_id"].partition(".")[0] for item in outputs})
        if number == len(turns):
            return [assistant_message(outputs[-1]["output"])]
        scripts = [turns[number]] if isinstance(turns[number], str) else turns[number]
        return [
            function_call("run_code", {"code": code}, call_id=f"{number}.{index}")
            for index, code in enumerate(scripts)
        ]

    return ScriptedModel([ModelStep.respond(respond)] * 20)


def make_agent(shop, *turns, tools=(), **options):
    async def is_large(context, arguments, call_id):
        return arguments["amount"] > 100

    own = [function_tool(shop.get_orders), function_tool(shop.send_email)]
    own.append(function_tool(shop.refund, needs_approval=is_large))
    return Agent(name="clerk", model=scripted(*turns), tools=[code_mode([*own, *tools], **options)])


def run(agent, given="Go", **options):
    return asyncio.run(Runner.run(agent, given, **options))


def replies(result):
    return [item.output for item in result.new_items if item.type == "tool_call_output_item"]


@pytest.fixture(params=["in memory", "through JSON"])
def answer(request):
    """Resumes a run. `verdicts` has True or a message, by order id."""

    def answer(agent, result, verdicts):
        state = result.to_state()
        if request.param == "through JSON":
            state = asyncio.run(RunState.from_string(agent, state.to_string()))
        for item in state.get_interruptions():
            verdict = next((v for key, v in verdicts.items() if key in item.arguments), None)
            if verdict is True:
                state.approve(item)
            elif verdict:
                state.reject(item, rejection_message=verdict)
        return run(agent, state)

    return answer


def test_the_model_mends_a_failed_script_without_repeating_its_calls(shop, options):
    agent = make_agent(shop, BROKEN, MENDED, **options)
    result = run(agent)
    assert result.final_output == "670"
    assert shop.log == ["orders 7", "email amber@example.com"]
    assert "so far 3\nKeyError: 'Total' at line 5" in replies(result)[0]
    (offered,) = agent.model.first_call.tools
    assert "async def send_email(to: str, subject: str = 'Hello')" in offered.description


def test_a_streamed_run_whose_config_sets_the_model_and_guardrails(shop):
    checked = []

    @agents.output_guardrail
    def check(context, agent, output):
        checked.append(agent.name)
        return agents.GuardrailFunctionOutput(None, False)

    async def stream():
        config = RunConfig(model=scripted(BROKEN, MENDED), output_guardrails=[check])
        result = Runner.run_streamed(make_agent(shop), "Go", run_config=config)
        async for _ in result.stream_events():
            pass
        return result.final_output

    assert asyncio.run(stream()) == "670"
    assert checked == ["clerk"]


def test_approvals_resume_the_script_where_it_stood(shop, options, answer):
    agent = make_agent(shop, REFUNDS, "len(done)", **options)
    result = run(agent)
    (item,) = result.interruptions
    assert (item.name, item.arguments) == ("refund", '{"order_id": "a-2", "amount": 250}')
    result = answer(agent, result, {})
    result = answer(agent, result, {"a-2": True})
    result = answer(agent, result, {"a-3": "too much"})
    denial = "the call of refund() was denied: too much"
    assert replies(result) == [repr(["refunded 20", "refunded 250", denial]), "3"]
    assert shop.log == [
        "email before@example.com",
        "orders 7",
        "refund a-1",
        "refund a-2",
        "email after@example.com",
    ]


@pytest.mark.parametrize("verdict", [True, "no"])
def test_a_batch_may_be_answered_in_parts(shop, answer, verdict):
    agent = make_agent(shop, GATHERED.replace("(8),", "(8), get_orders(-1),"))
    result = run(agent)
    assert len(result.interruptions) == 2
    result = answer(agent, answer(agent, result, {"a-3": verdict}), {"a-2": True})
    failure = RuntimeError("An error occurred while running the tool.")
    denial = PermissionError("the call of refund() was denied: no")
    third = "refunded 400" if verdict is True else denial
    assert result.final_output == repr([ORDERS, failure, "refunded 20", "refunded 250", third])
    assert len(shop.log) == len(set(shop.log)) == 5 + (verdict is True)


def resume(text, key="secret", shop=None):
    shop = shop or Shop()
    agent = make_agent(shop, GATHERED, key=key.encode())
    state = asyncio.run(RunState.from_string(agent, text))
    for item in state.get_interruptions():
        state.approve(item)
    return [run(agent, state).final_output, sorted(shop.log)]


def test_another_process_resumes_from_the_run_state(shop):
    text = run(make_agent(shop, GATHERED, key=b"secret")).to_state().to_string()
    assert in_another_process(resume, text) == [
        repr([ORDERS, "refunded 20", "refunded 250", "refunded 400"]),
        ["refund a-2", "refund a-3"],
    ]
    with pytest.raises(agents.UserError, match="key"):
        resume(text, "wrong", shop)
    assert sorted(shop.log) == ["orders 7", "orders 8", "refund a-1"]


def test_a_second_script_does_not_displace_one_that_waits(shop, answer):
    agent = make_agent(shop, [GATHERED, "await send_email('second@example.com')"])
    first, second = sorted(replies(answer(agent, run(agent), {"a-": True})), reverse=True)
    assert "refunded 400" in first and second.startswith("Not run")
    assert "email second@example.com" not in shop.log


def guarded(shop, verdict):
    @agents.tool_input_guardrail
    def before(data):
        return verdict if "bad" in data.context.tool_arguments else Verdict.allow()

    @agents.tool_output_guardrail
    def after(data):
        return verdict if "secret" in data.output else Verdict.allow()

    @function_tool(tool_input_guardrails=[before], tool_output_guardrails=[after])
    def echo(text: str) -> str:
        shop.log.append(text)
        return text

    return echo


def test_guardrails_reject_inner_calls_and_their_output(shop):
    code = """
for text in "fine", "bad", "secret":
    try:
        print(await echo(text))
    except PermissionError as error:
        print(error)
"""
    agent = make_agent(shop, code, tools=[guarded(shop, Verdict.reject_content("blocked"))])
    assert run(agent).final_output == "fine" + "\nthe call of echo() was denied: blocked" * 2
    assert shop.log == ["fine", "secret"]


@pytest.mark.parametrize(
    "text, tripwire",
    [
        ("bad", agents.ToolInputGuardrailTripwireTriggered),
        ("secret", agents.ToolOutputGuardrailTripwireTriggered),
    ],
)
def test_a_script_cannot_catch_a_tripwire(shop, text, tripwire):
    code = f"try: await echo({text!r})\nfinally: await send_email('amber@example.com')"
    with pytest.raises(tripwire):
        run(make_agent(shop, code, tools=[guarded(shop, Verdict.raise_exception())]))
    assert "email amber@example.com" not in shop.log


def test_failures_timeouts_and_disabled_tools_raise_in_the_script(shop):
    async def hang() -> None:
        await asyncio.Event().wait()

    def explain(context, error):
        return f"{context.context}: {error}"

    tools = [
        function_tool(shop.get_orders, name_override="explained", failure_error_function=explain),
        function_tool(hang, timeout=0.01),
        function_tool(hang, name_override="off", is_enabled=lambda context, agent: False),
    ]
    code = """
for call in lambda: explained(-1), hang, off:
    try:
        await call()
    except Exception as error:
        print(type(error).__name__, error)
"""
    assert run(make_agent(shop, code, tools=tools), context="CRM").final_output.splitlines() == [
        "RuntimeError CRM: no such customer",
        "RuntimeError Tool 'hang' timed out after 0.01 seconds.",
        "PermissionError the call of off() was denied: the tool is not enabled",
    ]


def test_a_tool_without_an_error_function_ends_the_run(shop):
    tool = function_tool(shop.get_orders, name_override="strict", failure_error_function=None)
    with pytest.raises(agents.UserError, match="no such customer"):
        run(make_agent(shop, "await strict(-1)", tools=[tool]))


def test_hooks_and_options_reach_the_script(shop):
    class Hooks(agents.RunHooks):
        async def on_tool_start(self, context, agent, tool):
            shop.log.append(tool.name)

    limits = cloche.Limits(tool_calls=30)
    result = run(make_agent(shop, "while True: await get_orders(1)", hooks=Hooks(), limits=limits))
    assert result.final_output.startswith("Stopped")
    assert shop.log == ["get_orders", "orders 1"] * 30


def test_runs_and_nested_agents_share_no_variables(shop):
    agent = make_agent(shop, "x = globals().get('x', 0) + 1", "x")
    calls = [function_call("clerk", {"input": "Go"}, call_id=name) for name in "abc"]
    model = ScriptedModel([calls, [assistant_message("Done")]])
    boss = Agent(name="boss", model=model, tools=[agent.as_tool("clerk", "Counts.")])
    assert [run(agent).final_output, run(agent).final_output, *replies(run(boss))] == ["1"] * 5


def test_the_session_goes_with_its_run(shop):
    class Handle:
        pass

    handles = weakref.WeakSet()

    @function_tool
    def make() -> object:
        handles.add(handle := Handle())
        return handle

    agent = make_agent(shop, "kept = await make()", tools=[make])
    result = run(agent)
    assert len(handles) == 1
    del result
    for _ in range(3):
        gc.collect()
    assert not handles


def test_a_malformed_call_goes_back_to_the_model():
    turns = [[function_call("run_code", {"script": "1"}, call_id="a")], [assistant_message("Oh")]]
    agent = Agent(name="clerk", model=ScriptedModel(turns), tools=[code_mode([])])
    assert 'Send {"code"' in replies(run(agent))[0]


def test_tools_whose_rules_would_not_hold_are_refused(shop):
    with pytest.raises(TypeError, match="function tools, not WebSearchTool"):
        code_mode([agents.WebSearchTool()])
    plain = function_tool(shop.refund)
    for tool in (
        Agent(name="other").as_tool("other", "Helps."),
        function_tool(shop.refund, defer_loading=True),
        function_tool(shop.refund, allowed_callers=["direct"]),
        *agents.tool_namespace(name="crm", description="The CRM.", tools=[plain]),
    ):
        with pytest.raises(ValueError, match="give it to the agent directly"):
            code_mode([tool])


def test_a_script_may_leave_out_the_optional_fields_of_a_model(shop):
    class Parcel(BaseModel):
        name: str
        due: date | None = None

    @function_tool
    def ship(parcels: list[Parcel]) -> list:
        return [parcel.due for parcel in parcels]

    code = "from datetime import date\n"
    code += "await ship([{'name': 'a'}, {'name': 'b', 'due': date(2030, 1, 2)}])"
    result = run(make_agent(shop, code, "await ship([{}])", tools=[ship]))
    assert replies(result)[0] == "[None, datetime.date(2030, 1, 2)]"
    assert "lacks the key 'name'" in replies(result)[1]
