# Writing and reading CSV through dicts.
import csv
import io

rows = [
    {"id": i, "name": f'Item "{i % 97}", boxed', "price": i % 1000 / 4, "stock": i % 13}
    for i in range(20000)
]
for _ in range(6):
    out = io.StringIO()
    writer = csv.DictWriter(out, fieldnames=["id", "name", "price", "stock"])
    writer.writeheader()
    writer.writerows(rows)
    worth = sum(
        float(row["price"]) * int(row["stock"])
        for row in csv.DictReader(io.StringIO(out.getvalue()))
    )
print(len(out.getvalue()), worth)
