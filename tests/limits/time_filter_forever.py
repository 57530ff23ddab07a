# expect: time
# A filter that accepts nothing.
import itertools
next(filter(None, itertools.repeat(0)))
