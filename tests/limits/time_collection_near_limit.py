# expect: time
# Garbage is made while memory is nearly full of small objects in no order.
import random
keep = [(i,) for i in range(1_300_000)]
random.shuffle(keep)
while True:
    [0] * 1000
