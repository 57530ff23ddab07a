# expect: time
# A float is sought item by item.
0.5 in range(10**18)
