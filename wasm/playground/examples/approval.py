refunded = []
for order in get_orders(customer_id=2):
    if not order["damaged"]:
        continue
    try:
        # Over 100, this call waits for a person.
        receipt = issue_refund(order["id"], order["total"])
    except PermissionError as refusal:
        print(f"Skipped {order['id']}: {refusal}")
    else:
        print(receipt)
        refunded.append(order["id"])

refunded
