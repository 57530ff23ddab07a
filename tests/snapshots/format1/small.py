orders = [{"id": n, "total": 40 * n} for n in range(1, 4)]
large = [order for order in orders if order["total"] > 50]
print("approved:", pause(large))
