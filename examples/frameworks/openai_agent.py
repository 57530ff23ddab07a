"""The OpenAI Agents SDK in code mode, with an approval. Needs `pip install 'cloche[openai-agents]'`."""

import asyncio

from agents import Agent, Runner, RunState, function_tool, set_tracing_disabled
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call
from cloche.integrations.openai_agents import code_mode

set_tracing_disabled(True)


@function_tool
def get_orders(customer_id: int) -> list[dict]:
    """The orders of one customer, each with an id and a total."""
    return [{"id": "a-1", "total": 120}, {"id": "a-2", "total": 35}]


@function_tool(needs_approval=True)
def refund(order_id: str) -> str:
    """Refunds an order."""
    return f"refunded {order_id}"


SCRIPT = """
largest = max(await get_orders(7), key=lambda order: order["total"])
print(await refund(largest["id"]))
"""

# Stands in for a real model: it sends the script, and then repeats the result.
model = ScriptedModel(
    [
        [function_call("run_code", {"code": SCRIPT}, call_id="1")],
        ModelStep.respond(lambda call: [assistant_message(call.input[-1]["output"])]),
    ]
)


async def main() -> None:
    agent = Agent(name="clerk", model=model, tools=[code_mode([get_orders, refund])])
    result = await Runner.run(agent, "Refund the largest order of customer 7.")
    stored = result.to_state().to_string()

    state = await RunState.from_string(agent, stored)
    for call in state.get_interruptions():
        print("Approving", call.name, call.arguments)
        state.approve(call)
    print((await Runner.run(agent, state)).final_output)


if __name__ == "__main__":
    asyncio.run(main())
