# expect: memory|time
# One of two iterators runs ahead for ever.
import itertools
ahead, behind = itertools.tee(map(str, itertools.count(10**30)))
for _ in ahead:
    pass
