"""The tools and scripts that the tests of all the adapters share."""

import json
import subprocess
import sys
from pathlib import Path

ORDERS = [{"id": "a-1", "total": 20}, {"id": "a-2", "total": 250}, {"id": "a-3", "total": 400}]

BROKEN = """
orders = await get_orders(7)
await send_email("amber@example.com")
print("so far", len(orders))
sum(order["Total"] for order in orders)
"""
MENDED = 'sum(order["total"] for order in orders)'

# Only the first refund needs no approval.
REFUNDS = """
await send_email("before@example.com")
done = []
for order in await get_orders(7):
    try:
        done.append(await refund(order["id"], order["total"]))
    except PermissionError as error:
        done.append(str(error))
await send_email("after@example.com")
done
"""
GATHERED = """
import asyncio
orders = await get_orders(7)
calls = [refund(order["id"], order["total"]) for order in orders]
await asyncio.gather(get_orders(8), *calls, return_exceptions=True)
"""
EXPLOSION = "big = ['x' * 1000]\nfor _ in range(60): big = [big, big]\n"


class Shop:
    """`log` has every call that took effect."""

    def __init__(self):
        self.log = []

    def get_orders(self, customer_id: int) -> list[dict]:
        """The orders of one customer."""
        self.log.append(f"orders {customer_id}")
        if customer_id < 0:
            raise LookupError("no such customer")
        return ORDERS

    def send_email(self, to: str, subject: str = "Hello") -> str:
        """Sends an email."""
        self.log.append(f"email {to}")
        return "123"

    def refund(self, order_id: str, amount: int) -> str:
        """Refunds an order."""
        self.log.append(f"refund {order_id}")
        return f"refunded {amount}"


def in_another_process(function, *arguments):
    """Calls a function of a test module in a new interpreter. Arguments and result are JSON."""
    code = f"""
import json, sys, offline
from {function.__module__} import {function.__name__} as function
print(json.dumps(function(*json.load(sys.stdin))))
assert not offline.attempts
"""
    finished = subprocess.run(
        [sys.executable, "-c", code],
        input=json.dumps(arguments),
        stdout=subprocess.PIPE,
        text=True,
        cwd=Path(__file__).parent,
        check=True,
    )
    return json.loads(finished.stdout)
