# expect: time
# Two equal structures with 2**100 leaves.
left = right = 0
for _ in range(100):
    left, right = {1: left, 2: left}, {1: right, 2: right}
left == right
