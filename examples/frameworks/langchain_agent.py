"""A LangChain agent in code mode, with an interrupt. Needs `pip install 'cloche[langchain]'`."""

from typing import Any

from cloche.integrations.langchain import CodeModeState, code_mode
from langchain.agents import create_agent
from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, BaseMessage
from langchain_core.outputs import ChatGeneration, ChatResult
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.types import Command, interrupt


def get_orders(customer_id: int) -> list[dict]:
    """The orders of one customer, each with an id and a total."""
    return [{"id": "a-1", "total": 120}, {"id": "a-2", "total": 35}]


def refund(order_id: str) -> str:
    """Refunds an order."""
    if interrupt(f"refund {order_id}") != "yes":
        raise PermissionError("the refund was denied")
    return f"refunded {order_id}"


SCRIPT = """
largest = max(await get_orders(7), key=lambda order: order["total"])
print(await refund(largest["id"]))
"""


class ScriptedModel(BaseChatModel):
    """Stands in for a real model: it sends the script, and then repeats the result."""

    _llm_type = "scripted"

    def bind_tools(self, tools: Any, **options: Any) -> BaseChatModel:
        return self

    def _generate(self, messages: list[BaseMessage], *args: Any, **options: Any) -> ChatResult:
        call = {"name": "run_code", "args": {"code": SCRIPT}, "id": "1"}
        message = AIMessage(messages[-1].text, tool_calls=[call] if len(messages) == 1 else [])
        return ChatResult(generations=[ChatGeneration(message=message)])


model = ScriptedModel()

if __name__ == "__main__":
    tools = [code_mode([get_orders, refund])]
    agent = create_agent(model, tools, state_schema=CodeModeState, checkpointer=InMemorySaver())
    config = {"configurable": {"thread_id": "1"}}
    state = agent.invoke({"messages": "Refund the largest order of customer 7."}, config)
    print("Approving", state["__interrupt__"][0].value)
    state = agent.invoke(Command(resume="yes"), config)
    print(state["messages"][-1].text)
