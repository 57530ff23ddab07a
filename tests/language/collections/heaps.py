import heapq


class Job:
    def __init__(self, rank, name):
        self.rank, self.name = rank, name

    def __lt__(self, other):
        return self.rank < other.rank

    def __repr__(self):
        return f"{self.rank}{self.name}"


numbers = [n * 37 % 11 for n in range(14)]
for items in (numbers, [(n, -n) for n in numbers], [Job(*pair) for pair in zip(numbers, "abcdefghijklmn")]):
    for suffix in ("", "_max"):
        heap = items[:9]
        getattr(heapq, "heapify" + suffix)(heap)
        getattr(heapq, "heappush" + suffix)(heap, items[9])
        replaced = getattr(heapq, "heapreplace" + suffix)(heap, items[10])
        passed = getattr(heapq, "heappushpop" + suffix)(heap, items[11])
        print(replaced, passed, getattr(heapq, "heappop" + suffix)(heap), heap)
print(heapq.nlargest(3, range(99), key=lambda n: n % 7), heapq.nsmallest(2, iter(numbers)))
print(list(heapq.merge([1, 4], [], [1.0, 2])), list(heapq.merge("cA", "Ca", key=str.lower, reverse=True)))
for attempt in (
    lambda: heapq.heappop([]),
    lambda: heapq.heappush((), 1),
    lambda: heapq.heappush([1], "a"),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
