# expect: time
# The same for copies, which only the heap counts.
items = [0] * 10**6
exec('items.copy();' * 20000)
