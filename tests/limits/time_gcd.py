# expect: time
# Euclid's algorithm on two huge ints.
import math, random
math.gcd(random.getrandbits(10**7), random.getrandbits(10**7))
