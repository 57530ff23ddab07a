# expect: time
# Sorting as many floats as fit.
import random
items = [random.random() for _ in range(1000)] * 1_500
while True:
    sorted(items)
