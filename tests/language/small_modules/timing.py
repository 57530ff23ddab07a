import itertools
import timeit

seen = []
ticks = itertools.count().__next__
print(timeit.timeit("seen.append(x)\nx += 1", "x = 5", number=3, globals=globals()) >= 0, seen)
print(timeit.repeat(lambda: seen.append(0), seen.clear, ticks, repeat=2, number=4), seen)
seen.clear()
print(timeit.Timer(lambda: seen.append(0), timer=lambda: len(seen) / 64).autorange())
for statement in (3, "return"):
    try:
        timeit.Timer(statement)
    except (ValueError, SyntaxError) as error:
        print(type(error).__name__, error.args[0])
