# expect: time
# The same for an instruction that hashes.
big = 1 << 10**8
table = {big + 0: 1}
exec('table[big];' * 20000)
