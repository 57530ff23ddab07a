# expect: ok|time
# Each consumer drops what it takes, so none may run out of memory.
import collections, itertools, math
def huge():
    return range(1 << 80000, (1 << 80000) + 20000)
max(huge()), sum(huge()), all(huge()), -1 in iter(huge())
collections.deque(huge(), maxlen=1)
list(itertools.islice(huge(), 19999, None))
list(itertools.islice(huge(), 0, None, 19999))
{0}.isdisjoint(huge()), {0}.intersection(huge())
