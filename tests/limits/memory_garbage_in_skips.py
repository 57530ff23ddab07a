# expect: ok|time
# What islice skips is dropped as it goes.
import itertools
next(itertools.islice(itertools.count(1 << 2_000_000), 1000, None))
next(itertools.islice(itertools.product('ab', repeat=50000), 1000, None))
