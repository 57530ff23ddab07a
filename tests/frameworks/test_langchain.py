import asyncio
from datetime import date
from typing import Annotated

import cloche
import pytest
from cloche.integrations.langchain import CodeModeState, code_mode
from langchain.agents import create_agent
from langchain.tools import InjectedToolCallId, ToolRuntime, tool
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langchain_core.tools import ToolException
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolNode, tools_condition
from langgraph.types import Command, interrupt
from shop import BROKEN, GATHERED, MENDED, ORDERS, REFUNDS, Shop, in_another_process

GO = {"messages": [("user", "Go")]}


class Scripted(BaseChatModel):
    """Each turn is a script, or a list of scripts and names of tools. None ends a run."""

    turns: tuple
    _llm_type = "scripted"

    def bind_tools(self, tools, **options):
        return self

    def _generate(self, messages, stop=None, run_manager=None, **options):
        number = sum(isinstance(message, AIMessage) for message in messages)
        turn = self.turns[number] if number < len(self.turns) else None
        calls = [
            {"name": "run_code", "args": {"code": each}, "id": f"{number}.{index}"}
            | ({"name": each[1:], "args": {}} if each.startswith("@") else {})
            for index, each in enumerate([turn] if isinstance(turn, str) else turn or [])
        ]
        message = AIMessage("" if calls else messages[-1].text, tool_calls=calls)
        return ChatResult(generations=[ChatGeneration(message=message)])


def shop_tools(shop):
    def refund(order_id: str, amount: int) -> str:
        """Refunds an order."""
        if amount > 100 and interrupt(order_id) != "yes":
            raise PermissionError("denied")
        return shop.refund(order_id, amount)

    return [shop.get_orders, shop.send_email, refund]


def make_agent(shop, *turns, tools=(), saver=None, **options):
    run_code = code_mode([*shop_tools(shop), *tools], **options)
    saver = saver or InMemorySaver()
    model = Scripted(turns=turns)
    return create_agent(model, [run_code], state_schema=CodeModeState, checkpointer=saver)


@pytest.fixture(params=["invoke", "ainvoke"])
def run(request):
    def run(graph, given=GO, thread="one"):
        output = getattr(graph, request.param)(given, {"configurable": {"thread_id": thread}})
        return asyncio.run(output) if request.param == "ainvoke" else output

    return run


def replies(state):
    return [message for message in state["messages"] if isinstance(message, ToolMessage)]


def last(state):
    assert "__interrupt__" not in state
    return state["messages"][-1].text


def questions(state):
    return {each.value: each.id for each in state["__interrupt__"]}


def test_the_model_mends_a_failed_script_without_repeating_its_calls(shop, options, run):
    state = run(make_agent(shop, BROKEN, MENDED, **options))
    assert last(state) == "670"
    assert shop.log == ["orders 7", "email amber@example.com"]
    assert [reply.status for reply in replies(state)] == ["error", "success"]
    assert "so far 3\nKeyError: 'Total' at line 5" in replies(state)[0].text
    assert "cloche_session" not in state


def test_the_description_has_the_tools_and_limits(shop):
    run_code = code_mode(shop_tools(shop), limits=cloche.Limits(tool_calls=2))
    assert list(run_code.tool_call_schema.model_fields) == ["code"]
    assert "async def send_email(to: str, subject: str = 'Hello')" in run_code.description
    assert "2 tool calls" in run_code.description


def test_variables_belong_to_the_thread(shop, run):
    agent = make_agent(shop, "x = globals().get('x', 0) + 1\nx", None, "x + 10")
    assert [last(run(agent, thread=name)) for name in "abab"] == ["1", "1", "11", "11"]


def test_values_and_errors_reach_the_script_as_they_are(shop, run):
    @tool(response_format="content_and_artifact")
    def today(runtime: ToolRuntime, call_id: Annotated[str, InjectedToolCallId]) -> tuple:
        """Uses what the graph injects."""
        assert call_id == runtime.tool_call_id != "0.0"
        return (date(2030, 1, 2), runtime.state["messages"][0].text), "artifact"

    @tool
    def picky() -> None:
        """Fails."""
        raise ToolException("secret")

    picky.handle_tool_error = "reworded"
    code = """
for call in lambda: get_orders(-1), picky:
    try:
        await call()
    except Exception as error:
        print(repr(error))
await send_email("amber@example.com"), await today()
"""
    assert last(run(make_agent(shop, code, tools=[today, picky]))).splitlines() == [
        "LookupError('no such customer')",
        "ValueError('reworded')",
        "('123', (datetime.date(2030, 1, 2), 'Go'))",
    ]


def test_an_async_tool(shop):
    async def double(number: int) -> int:
        """Doubles."""
        return 2 * number

    agent = make_agent(shop, "await double(20) + 2", tools=[double])
    assert last(asyncio.run(agent.ainvoke(GO, {"configurable": {"thread_id": "1"}}))) == "42"


def test_interrupts_resume_the_script_where_it_stood(shop, options, run):
    agent = make_agent(
        shop, REFUNDS.replace("PermissionError", "BaseException"), "len(done)", **options
    )
    assert list(questions(run(agent))) == ["a-2"]
    assert list(questions(run(agent, None))) == ["a-2"]
    assert list(questions(run(agent, Command(resume="yes")))) == ["a-3"]
    state = run(agent, Command(resume="no"))
    assert replies(state)[0].text == "['refunded 20', 'refunded 250', 'denied']"
    assert last(state) == "3"
    assert shop.log == [
        "email before@example.com",
        "orders 7",
        "refund a-1",
        "refund a-2",
        "email after@example.com",
    ]


@pytest.mark.parametrize("first, second", [("a-2", "a-3"), ("a-3", "a-2")])
def test_a_batch_may_be_answered_in_parts(shop, run, first, second):
    agent = make_agent(shop, GATHERED)
    asked = questions(run(agent))
    assert sorted(asked) == ["a-2", "a-3"]
    assert list(questions(run(agent, Command(resume={asked[first]: "yes"})))) == [second]
    state = run(agent, Command(resume={asked[second]: "yes"}))
    assert last(state) == repr([ORDERS, "refunded 20", "refunded 250", "refunded 400"])
    assert sorted(shop.log) == ["orders 7", "orders 8", "refund a-1", "refund a-2", "refund a-3"]


def test_nobody_is_asked_about_a_call_that_the_script_gave_up(shop, run):
    code = "import asyncio\nawait asyncio.gather(refund('a-2', 250), get_orders(-1))"
    assert last(run(make_agent(shop, code))).startswith("LookupError")
    assert shop.log == ["orders -1"]


def resume(path, key="secret"):
    shop, config = Shop(), {"configurable": {"thread_id": "one"}}
    with SqliteSaver.from_conn_string(path) as saver:
        agent = make_agent(shop, GATHERED, saver=saver, key=key.encode())
        answers = {each.id: "yes" for each in agent.get_state(config).interrupts}
        return [last(agent.invoke(Command(resume=answers), config)), sorted(shop.log)]


def test_another_process_resumes_from_the_checkpoint(shop, tmp_path):
    path = str(tmp_path / "checkpoints.db")
    with SqliteSaver.from_conn_string(path) as saver:
        agent = make_agent(shop, GATHERED, saver=saver, key=b"secret")
        agent.invoke(GO, {"configurable": {"thread_id": "one"}})
    assert in_another_process(resume, path) == [
        repr([ORDERS, "refunded 20", "refunded 250", "refunded 400"]),
        ["refund a-2", "refund a-3"],
    ]


def test_a_wrong_key_is_noticed_before_an_approved_call_runs(shop, run):
    saver = InMemorySaver()
    agent = make_agent(shop, REFUNDS, saver=saver, key=b"secret")
    run(agent)
    with pytest.raises(cloche.SnapshotError):
        run(make_agent(shop, REFUNDS, saver=saver, key=b"wrong"), Command(resume="yes"))
    assert "refund a-2" not in shop.log


def test_a_subgraph_in_a_tool_keeps_its_place(shop, run):
    inner = StateGraph(MessagesState)
    inner.add_node("mail", lambda state: shop.log.append("mailed"))
    inner.add_node("ask", lambda state: {"messages": [interrupt("sure?") + interrupt("really?")]})
    graph = inner.add_edge(START, "mail").add_edge("mail", "ask").compile()

    def delegate() -> str:
        """Runs another graph."""
        return graph.invoke({"messages": []})["messages"][-1].text

    agent = make_agent(shop, "await get_orders(1)\nawait delegate()", tools=[delegate])
    assert list(questions(run(agent))) == ["sure?"]
    assert list(questions(run(agent, Command(resume="a")))) == ["really?"]
    assert last(run(agent, Command(resume="b"))) == "'ab'"
    assert shop.log == ["orders 1", "mailed"]


def test_a_plain_tool_node_that_runs_again_for_another_tool_repeats_nothing(shop, run):
    def ask() -> str:
        """Asks the user."""
        return interrupt("well?")

    model = Scripted(turns=(["x = await send_email('amber@example.com')", "@ask"], "x"))
    builder = StateGraph(CodeModeState)
    builder.add_node("model", lambda state: {"messages": [model.invoke(state["messages"])]})
    builder.add_node("tools", ToolNode([code_mode(shop_tools(shop)), ask]))
    builder.add_edge(START, "model").add_conditional_edges("model", tools_condition)
    graph = builder.add_edge("tools", "model").compile(checkpointer=InMemorySaver())
    assert list(questions(run(graph))) == ["well?"]
    assert last(run(graph, Command(resume="fine"))) == "'123'"
    assert shop.log == ["email amber@example.com"]


def test_a_graph_that_failed_during_a_script_does_not_repeat_its_calls(shop, run):
    def fail_at_refund(call):
        if call.name == "refund":
            raise ConnectionError

    agent = make_agent(shop, REFUNDS, on_call=fail_at_refund)
    with pytest.raises(ConnectionError):
        run(agent)
    assert 'Do not repeat: send_email({"to": "before@example.com"})' in last(run(agent, None))
    assert shop.log == ["email before@example.com", "orders 7"]


def test_only_the_first_script_of_a_message_runs(shop, run):
    state = run(make_agent(shop, ["x = 1", "x = 2"], "x"))
    assert replies(state)[1].text.startswith("Not run") and last(state) == "1"


def test_it_runs_without_a_checkpointer(shop):
    tools = [code_mode(shop_tools(shop))]
    agent = create_agent(Scripted(turns=(BROKEN, MENDED)), tools, state_schema=CodeModeState)
    assert last(agent.invoke(GO)) == "670"


def test_limits_hold_in_a_loaded_session(shop, run):
    turns = "x = 1", "while True: await get_orders(x)"
    state = run(make_agent(shop, *turns, limits=cloche.Limits(tool_calls=2)))
    assert last(state).startswith("Stopped") and shop.log == ["orders 1"] * 2


@pytest.mark.parametrize("item", ["[len(big)]", "str(len(big)) * 1000"])
def test_a_script_that_fills_its_memory_leaves_the_thread_usable(shop, run, item):
    turns = "x = 1", f"big = []\nwhile True: big.append({item})", "big = None", "x"
    state = run(make_agent(shop, *turns, limits=cloche.Limits(memory="2MB")))
    assert replies(state)[1].text.startswith("Stopped") and last(state) == "1"


def test_a_session_that_memory_stops_have_filled_is_kept(shop):
    hoards = [f"b{n} = []\nwhile True: b{n}.append(str(len(b{n})) * 99)" for n in range(10)]
    agent = make_agent(shop, *hoards, "len(b9) > 0", limits=cloche.Limits(memory="1MB"))
    assert last(agent.invoke(GO, {"configurable": {"thread_id": "one"}})) == "True"


def test_a_session_that_could_not_be_loaded_again_is_not_stored(shop, monkeypatch):
    load = cloche.Session.load

    def load_only_small(blob, **options):
        if len(blob) > 50_000:
            raise cloche.SnapshotError("loading passed the time limit")
        return load(blob, **options)

    monkeypatch.setattr(cloche.Session, "load", load_only_small)
    agent = make_agent(shop, "x = 1", "x = 'a' * 60_000", "x")
    state = agent.invoke(GO, {"configurable": {"thread_id": "one"}})
    assert "as they were before this script" in replies(state)[-2].text
    assert last(state) == "1"


def test_mistakes_of_the_builder_are_named(shop, run):
    def jump(call_id: Annotated[str, InjectedToolCallId]) -> Command:
        """Updates the state."""
        return Command(update={"messages": [ToolMessage("done", tool_call_id=call_id)]})

    with pytest.raises(TypeError, match="jump returned a Command"):
        run(make_agent(shop, "await jump()", tools=[jump]))
    with pytest.raises(TypeError, match="CodeModeState"):
        run(create_agent(Scripted(turns=("1",)), [code_mode([shop.get_orders])]))


def test_a_tool_of_cloches_own_is_refused(shop):
    with pytest.raises(TypeError, match=r"call interrupt\(\) in the tool"):
        code_mode([cloche.tool(shop.refund, pause=True)])
