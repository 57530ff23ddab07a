# expect: time
# A seed of 25 MB.
import random
seed = 1 << 2 * 10**8
while True:
    random.seed(seed)
