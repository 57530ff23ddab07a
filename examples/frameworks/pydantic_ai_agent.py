"""Pydantic AI in code mode, with an approval. Needs `pip install 'cloche[pydantic-ai]'`."""

import os

from cloche.integrations.pydantic_ai import CodeMode
from pydantic_ai import Agent, DeferredToolRequests, Tool
from pydantic_ai.messages import ModelMessage, ModelResponse, TextPart, ToolCallPart
from pydantic_ai.models.function import AgentInfo, FunctionModel

os.environ.update(PYDANTIC_AI_NO_BANNER="1", PYDANTIC_AI_NO_VERSION_CHECK="1")


def get_orders(customer_id: int) -> list[dict]:
    """The orders of one customer, each with an id and a total."""
    return [{"id": "a-1", "total": 120}, {"id": "a-2", "total": 35}]


def refund(order_id: str) -> str:
    """Refunds an order."""
    return f"refunded {order_id}"


SCRIPT = """
largest = max(await get_orders(7), key=lambda order: order["total"])
print(await refund(largest["id"]))
"""


def respond(messages: list[ModelMessage], info: AgentInfo) -> ModelResponse:
    """Stands in for a real model: it sends the script, and then repeats the result."""
    if len(messages) == 1:
        return ModelResponse([ToolCallPart("run_code", {"code": SCRIPT})])
    return ModelResponse([TextPart(messages[-1].parts[0].content)])


model = FunctionModel(respond)

if __name__ == "__main__":
    agent = Agent(
        model,
        tools=[get_orders, Tool(refund, requires_approval=True)],
        capabilities=[CodeMode()],
        output_type=[str, DeferredToolRequests],
    )
    result = agent.run_sync("Refund the largest order of customer 7.")
    for metadata in result.output.metadata.values():
        for call in metadata["calls"]:
            print("Approving", call["tool_name"], call["args"])
    result = agent.run_sync(
        message_history=result.all_messages(),
        deferred_tool_results=result.output.build_results(approve_all=True),
    )
    print(result.output)
