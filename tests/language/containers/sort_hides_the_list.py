items = [3, 1, 2]
items.sort(key=lambda item: print(items) or item)
print(items)
try:
    items.sort(key=lambda item: items.append(0) or -item)
except ValueError as error:
    print(error, items)
try:
    items.sort(key=lambda item: 1 / (item - 1))
except ZeroDivisionError:
    print(items)
