from collections import deque

line = deque("abc", maxlen=5)
line.extendleft("xy")
line.append("z")
line.rotate(2)
print(line, line[0], line[-1], line.index("b"), line.count("z"), "q" in line, list(reversed(line)))
del line[1]
line.insert(-1, "i")
line.remove("a")
line.reverse()
print(line, line.pop(), line.popleft(), line.copy(), line * 2, line + deque("12345"), line.maxlen)
print(deque([1]) < deque([1, 0]), deque() == [], deque(range(10**4), 2), deque(x for x in "ab"))
for attempt in (
    lambda: deque([1], -1),
    lambda: deque().popleft(),
    lambda: deque()[0],
    lambda: deque()[0:1],
    lambda: deque().remove(1),
    lambda: deque([1], 1).insert(0, 1),
    lambda: deque() + [],
    lambda: [line.pop() for _ in line],
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)

ring = deque([1, 2])
try:
    for _ in ring:
        ring.rotate(2)
except RuntimeError as error:
    print(error)


class Backward(deque):
    def __iter__(self):
        return reversed(self)


both = Backward([1, 2])
both += both
both.extendleft(both)
print(type(both).__name__, [both[index] for index in range(len(both))])
