# expect: time
# Every element has the same hash.
set(range(0, 10**6 * (2**61 - 1), 2**61 - 1))
