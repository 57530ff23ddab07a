# expect: memory
# A product of a billion pools.
import itertools
itertools.product('ab', repeat=10**9)
