# expect: time
# An endless chain that never gives an item.
import itertools
next(itertools.chain.from_iterable(itertools.repeat(())))
