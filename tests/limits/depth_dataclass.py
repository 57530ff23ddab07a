# expect: RecursionError
# A linked list of dataclasses becomes a dict.
from dataclasses import asdict, dataclass
@dataclass
class Node:
    next: object
node = None
for _ in range(100000):
    node = Node(node)
asdict(node)
