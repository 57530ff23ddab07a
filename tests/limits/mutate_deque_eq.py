# expect: ok|RuntimeError|IndexError|ValueError
# A comparison empties the deque.
from collections import deque
class Item:
    def __eq__(self, other):
        items.clear()
        return True
items = deque(Item() for _ in range(1000))
items.remove(0)
