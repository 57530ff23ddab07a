# Cleaning dirty records, where many rows raise.
class Invalid(Exception):
    pass


def quantity(row):
    number = int(row["quantity"])
    if number < 0:
        raise Invalid(f"negative: {number}")
    return number


rows = [{"quantity": ["12", "n/a", "-3", "7"][i % 4]} if i % 5 else {} for i in range(20000)]
total, faults = 0, {}
for _ in range(30):
    for row in rows:
        try:
            total += quantity(row)
        except (KeyError, ValueError, Invalid) as error:
            name = type(error).__name__
            faults[name] = faults.get(name, 0) + 1
print(total, faults)
