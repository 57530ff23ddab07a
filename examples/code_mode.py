"""One script that a model might write, calling tools that run in this process."""

import cloche

CUSTOMERS = {7: "Acme", 8: "Globex", 9: "Initech"}
ORDERS = {7: [120.0, 80.5], 8: [990.0], 9: []}


def list_customers() -> list[dict[str, object]]:
    """Every customer."""
    return [{"id": key, "name": name} for key, name in CUSTOMERS.items()]


def get_orders(customer_id: int) -> list[dict[str, float]]:
    """The orders of one customer."""
    return [{"total": total} for total in ORDERS[customer_id]]


SCRIPT = """
def revenue(customer):
    return sum(order["total"] for order in get_orders(customer["id"]))

ranked = sorted(list_customers(), key=revenue, reverse=True)
for place, customer in enumerate(ranked, 1):
    print(f"{place}. {customer['name']:<8} {revenue(customer):>8,.2f}")
ranked[0]["name"]
"""

session = cloche.Session([list_customers, get_orders], limits=cloche.Limits(time=0.2))
result = session.run(SCRIPT)
print(result.stdout)
print(f"The value is {result.value!r}, after {len(result.calls)} tool calls.\n")

print("A mistake comes back as text for the model:")
print(session.run("ranked[0]['Name']").text)

print("\nAnd so does a script that runs away:")
print(session.run("while True: pass").text)
