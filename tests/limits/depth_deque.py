# expect: RecursionError
# Deques inside deques are compared.
from collections import deque
left = right = 0
for _ in range(100000):
    left, right = deque([left]), deque([right])
left == right
