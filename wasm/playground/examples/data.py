from collections import Counter

spent = Counter()
for customer in list_customers():
    orders = get_orders(customer["id"])
    for order in orders:
        spent[customer["name"]] += order["total"]
    print(f"{customer['name']}: {len(orders)} orders")

# Only this goes back to the model, not the orders.
[(name, round(total)) for name, total in spent.most_common(3)]
