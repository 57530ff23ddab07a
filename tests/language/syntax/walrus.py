def running(values):
    total = 0
    sums = [total := total + value for value in values]
    found = any((hit := value) > 1 for value in values)
    return sums, total, found, hit


print(running([1, 2, 3]))
print([last := n for n in range(3)], last)
items = [1, 2]
while item := items and items.pop():
    print(item, f"{(double := item * 2)}", double)
