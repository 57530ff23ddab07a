# Money arithmetic with rounding.
from decimal import ROUND_HALF_UP, Decimal

cent = Decimal("0.01")
rate = Decimal("0.0825")
lines = [(f"{i % 500}.{i % 100:02d}", i % 7 + 1) for i in range(50000)]
for _ in range(8):
    total = Decimal(0)
    for price, count in lines:
        net = Decimal(price) * count
        total += net + (net * rate).quantize(cent, rounding=ROUND_HALF_UP)
print(total, (total / len(lines)).quantize(cent))
