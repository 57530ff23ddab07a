# expect: memory
# A terabit of random numbers.
import random
random.getrandbits(10**12)
