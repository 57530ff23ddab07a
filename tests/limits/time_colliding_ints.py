# expect: time
# Every key has the same hash.
table = {}
for i in range(10**6):
    table[i * (2**61 - 1)] = i
