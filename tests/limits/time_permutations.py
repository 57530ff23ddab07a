# expect: time
# All orders of twenty items are thrown away.
import collections, itertools
collections.deque(itertools.permutations(range(20)), maxlen=0)
