"""Counts the bytes that reach a model for one task, with code mode and with one call per tool.

The servers and their data are model-written, and the model is scripted: it makes no wrong or
needless call. Both ways go through the MCP SDK's client, and must send the same reminders.
"""

import asyncio
import json
import random
from collections import Counter
from contextlib import AsyncExitStack
from typing import Any, Literal

import cloche
from cloche.mcp import create_server
from mcp import Client, types
from mcp.server import MCPServer
from pydantic import BaseModel

PAGE = 50
SCRIPT = """\
from collections import Counter
owed, page = Counter(), 1
while page:
    found = await billing.list_invoices("overdue", page)
    for invoice in found["invoices"]:
        owed[invoice["customer_id"]] += invoice["cents"]
    page = found["next_page"]
busy = {ticket["customer_id"] for ticket in await support.list_tickets("open")}
for id, cents in [pair for pair in owed.most_common() if pair[0] not in busy][:5]:
    customer = await crm.get_customer(id)
    print(customer["name"], cents, await crm.send_reminder(customer["email"], cents))
"""

Reminders = list[tuple[str, int]]


class Invoice(BaseModel):
    id: int
    customer_id: int
    status: str
    due: str
    cents: int


class Invoices(BaseModel):
    invoices: list[Invoice]
    next_page: int | None


class Ticket(BaseModel):
    id: int
    customer_id: int
    status: str
    subject: str


class Customer(BaseModel):
    id: int
    name: str
    email: str


def make_servers(invoice_count: int, sent: Reminders) -> dict[str, MCPServer]:
    draw = random.Random(0)
    customers = range(invoice_count // 5)
    invoices = [
        Invoice(
            id=number,
            customer_id=draw.choice(customers),
            status="overdue" if draw.random() < 0.2 else "paid",
            due=f"2026-{draw.randint(1, 12):02}-{draw.randint(1, 28):02}",
            cents=draw.randint(5_000, 900_000),
        )
        for number in range(invoice_count)
    ]
    tickets = [
        Ticket(
            id=number,
            customer_id=draw.choice(customers),
            status="open" if draw.random() < 0.3 else "closed",
            subject=draw.choice(["Cannot sign in", "Wrong amount on invoice", "Export is slow"]),
        )
        for number in range(invoice_count // 10)
    ]
    servers = {name: MCPServer(name, log_level="WARNING") for name in ("billing", "support", "crm")}

    @servers["billing"].tool()
    def list_invoices(status: Literal["paid", "overdue"], page: int = 1) -> Invoices:
        """One page of the invoices that have a status."""
        rest = [each for each in invoices if each.status == status][(page - 1) * PAGE :]
        return Invoices(invoices=rest[:PAGE], next_page=page + 1 if rest[PAGE:] else None)

    @servers["support"].tool()
    def list_tickets(status: Literal["open", "closed"]) -> list[Ticket]:
        """The support tickets that have a status."""
        return [each for each in tickets if each.status == status]

    @servers["crm"].tool()
    def get_customer(id: int) -> Customer:
        """A customer's name and address."""
        return Customer(id=id, name=f"Customer {id}", email=f"accounts{id}@example.com")

    @servers["crm"].tool()
    def send_reminder(email: str, cents: int) -> str:
        """Sends a reminder of the amount that is overdue."""
        sent.append((email, cents))
        return "sent"

    return servers


def size(value: object) -> int:
    text = value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
    return len(text.encode())


class Model:
    """Counts what a model reads and writes, each byte once, with JSON in its shortest form."""

    def __init__(self) -> None:
        self.definitions = self.results = self.written = self.calls = 0
        self._clients: dict[str, Client] = {}

    async def connect(self, client: Client) -> None:
        for tool in (await client.list_tools()).tools:
            self.definitions += size([tool.name, tool.description, tool.input_schema])
            self._clients[tool.name] = client

    async def call(self, name: str, **arguments: object) -> Any:
        result = await self._clients[name].call_tool(name, arguments)
        text = "".join(part.text for part in result.content if isinstance(part, types.TextContent))
        if result.is_error:
            raise RuntimeError(text)
        value = text if result.structured_content is None else result.structured_content
        self.calls += 1
        self.written += size([name, arguments])
        self.results += size(value)
        return value


async def one_call_per_tool(servers: dict[str, MCPServer]) -> Model:
    model = Model()
    async with AsyncExitStack() as stack:
        for server in servers.values():
            await model.connect(await stack.enter_async_context(Client(server)))
        owed: Counter[int] = Counter()
        page = 1
        while page:
            found = await model.call("list_invoices", status="overdue", page=page)
            for invoice in found["invoices"]:
                owed[invoice["customer_id"]] += invoice["cents"]
            page = found["next_page"]
        for ticket in (await model.call("list_tickets", status="open"))["result"]:
            del owed[ticket["customer_id"]]
        for id, cents in owed.most_common(5):
            customer = await model.call("get_customer", id=id)
            await model.call("send_reminder", email=customer["email"], cents=cents)
    return model


async def code_mode(servers: dict[str, MCPServer]) -> Model:
    model, tools = Model(), cloche.Tools()
    async with AsyncExitStack() as stack:
        for name, server in servers.items():
            stack.enter_context(await tools.add_mcp(server, name))
        await model.connect(await stack.enter_async_context(Client(create_server(tools))))
        await model.call("run_python", code=SCRIPT)
    return model


async def main() -> None:
    print("| Invoices | Way | Calls | Definitions | Results | Read in all | Written |")
    print("|---:|---|---:|---:|---:|---:|---:|")
    for count in (50, 2000):
        outcomes = []
        for label, way in (("One call per tool", one_call_per_tool), ("Code mode", code_mode)):
            sent: Reminders = []
            model = await way(make_servers(count, sent))
            read = model.definitions + model.results
            figures = (model.calls, model.definitions, model.results, read, model.written)
            print(f"| {count:,} | {label} | {' | '.join(f'{each:,}' for each in figures)} |")
            outcomes.append(sent)
        if not outcomes[0] or outcomes[0] != outcomes[1]:
            raise SystemExit(f"the two ways sent different reminders: {outcomes}")


if __name__ == "__main__":
    asyncio.run(main())
