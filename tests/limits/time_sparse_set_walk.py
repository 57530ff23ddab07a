# expect: time
# One element in a table that has room for many.
items = set(range(500000))
for item in range(499999):
    items.remove(item)
while True:
    repr(items)
