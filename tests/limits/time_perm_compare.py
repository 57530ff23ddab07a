# expect: time
# Two huge ints that differ only at their ends.
import math
low = 1 << 10**8
high = low + 1
while True:
    math.perm(low, high)
