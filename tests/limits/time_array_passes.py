# expect: time
# Whole passes over a large array.
import array
items = array.array('b', [1]) * 25_000_000
while True:
    items.reverse()
    items[::-1]
    del items[:-1:10**6]
