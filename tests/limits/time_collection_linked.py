# expect: time
# The same for one long chain.
keep = None
for _ in range(1_800_000):
    keep = (keep,)
while True:
    [0] * 1000
