# expect: time
# Thousands of costly calls with no loop or guest call between them.
big = 1 << 10**8
exec('hash(big);' * 20000)
