# expect: time
# The root of a huge int.
import math
math.isqrt(1 << 10**8 | 12345)
