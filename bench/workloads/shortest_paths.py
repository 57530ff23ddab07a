# Dijkstra's algorithm with heapq and defaultdict.
import heapq
from collections import defaultdict

size = 20000
edges = defaultdict(list)
for node in range(size):
    for k in range(1, 6):
        edges[node].append(((node * k * 31 + k) % size, (node + k * 17) % 23 + 1))


def distances(start):
    best = {start: 0}
    queue = [(0, start)]
    while queue:
        cost, node = heapq.heappop(queue)
        if cost > best[node]:
            continue
        for other, weight in edges[node]:
            if cost + weight < best.get(other, float("inf")):
                best[other] = cost + weight
                heapq.heappush(queue, (cost + weight, other))
    return best


print([sum(distances(start).values()) for start in range(8)])
