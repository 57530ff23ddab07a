# expect: memory
# An unbounded cache.
import functools, itertools
padded = functools.cache(lambda number: [number] * 100)
for number in itertools.count():
    padded(number)
