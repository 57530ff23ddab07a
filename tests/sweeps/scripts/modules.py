import collections
import functools
import heapq
import json
import re

queue = collections.deque(json.loads('[5, 3, {"a": 1e99}, 4]'), 6)
queue.extendleft(range(3))
heap = [4, 2, 9]
heapq.heapify(heap)
double = functools.lru_cache(2)(lambda number: 2 * number)
print(json.dumps([*queue]), heapq.heappop(heap), [double(number) for number in (1, 2, 3, 2)])
print(re.sub(r"(\w)\1", lambda match: match[1], "aabcc"))
