# expect: ok|time
# The same for iterators that make a wide tuple for each item.
import collections, itertools
def rows():
    return itertools.islice(itertools.product('ab', repeat=5000), 6000)
max(rows()), all(rows()), () in rows(), set().isdisjoint(rows())
next(itertools.islice(rows(), 1000, None))
collections.Counter(zip(*[itertools.repeat(0, 6000)] * 5000))
