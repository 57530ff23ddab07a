# Dynamic programming over lists, with Counter, zip and enumerate.
from collections import Counter


def best_value(weights, values, capacity):
    table = [[0] * (capacity + 1) for _ in range(len(weights) + 1)]
    for i, (weight, value) in enumerate(zip(weights, values), 1):
        for room in range(capacity + 1):
            table[i][room] = table[i - 1][room]
            if weight <= room:
                table[i][room] = max(table[i][room], table[i - 1][room - weight] + value)
    return table


weights = [i * 37 % 41 + 1 for i in range(300)]
values = [i * 91 % 103 for i in range(300)]
for _ in range(6):
    table = best_value(weights, values, 1500)
print(table[-1][-1], Counter(cell % 10 for cell in table[-1]).most_common(3))
