"""A smolagents CodeAgent whose code runs in cloche. Needs `pip install 'cloche[smolagents]'`."""

from typing import Any

from cloche.integrations.smolagents import ClocheExecutor
from smolagents import ChatMessage, CodeAgent, LogLevel, Model, tool


@tool
def get_orders(customer_id: int) -> list[dict]:
    """The orders of one customer, each with an id and a total.

    Args:
        customer_id: The customer's number.
    """
    return [{"id": "a-1", "total": 120}, {"id": "a-2", "total": 35}]


class ScriptedModel(Model):
    """Stands in for a real model."""

    def generate(self, messages: list[ChatMessage], **options: Any) -> ChatMessage:
        script = 'final_answer(sum(order["total"] for order in get_orders(7)))'
        return ChatMessage("assistant", f"<code>{script}</code>")


model = ScriptedModel()

if __name__ == "__main__":
    agent = CodeAgent([get_orders], model, executor=ClocheExecutor(), verbosity_level=LogLevel.OFF)
    print(agent.run("What has customer 7 spent?"))
