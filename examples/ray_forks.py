"""Warms one session, and tries many scripts on forks of it across a Ray cluster.

Needs `pip install ray`. It starts a local instance, unless RAY_ADDRESS names a cluster.
"""

import cloche
import ray


def get_orders() -> list[dict[str, int]]:
    """Every order. Imagine that this is slow."""
    print("Fetching the orders.")
    return [{"id": number, "total": number * 37 % 200} for number in range(2000)]


def shipping_cost() -> int:
    """What it costs to ship one order."""
    return 6


WARM_UP = """
orders = get_orders()

def waive_shipping(threshold):
    for order in orders:
        order.setdefault("free", order["total"] >= threshold)
"""

# It changes `orders`, so each threshold needs a session of its own.
WHAT_IF = """
waive_shipping(threshold)
sum(order["free"] for order in orders) * shipping_cost()
"""


@ray.remote
def what_if(snapshot: bytes, threshold: int) -> str:
    # Tools stay with their host, so each worker brings its own. A fork gives its calls new ids.
    session = cloche.Session.load(snapshot, tools=[shipping_cost]).fork()
    return session.run(WHAT_IF, {"threshold": threshold}).text


def main() -> None:
    warmed = cloche.Session([get_orders, shipping_cost])
    warmed.run(WARM_UP).unwrap()

    ray.init(include_dashboard=False)
    snapshot = ray.put(warmed.dump())  # copied once to each node, however many tasks use it
    thresholds = range(25, 200, 25)
    costs = ray.get([what_if.remote(snapshot, threshold) for threshold in thresholds])
    for threshold, cost in zip(thresholds, costs):
        print(f"Free shipping from {threshold} costs {cost}.")
    ray.shutdown()


if __name__ == "__main__":
    main()
