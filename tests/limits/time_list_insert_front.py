# expect: time
# Each insertion moves a long list.
items = [0] * 4_000_000
while True:
    items.insert(0, items.pop())
