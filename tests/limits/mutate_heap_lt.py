# expect: RuntimeError|IndexError|ok
# A comparison empties the heap.
import heapq
class Item:
    def __lt__(self, other):
        heap.clear()
        return True
heap = [Item() for _ in range(1000)]
heapq.heappop(heap)
