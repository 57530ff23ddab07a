# expect: memory|time|ok
# A few survivors pin many chunks of each size in turn.
keep = []
for size in range(100, 1000, 16):
    keep.append([bytes(size) for _ in range(40_000_000 // (size + 100))][::40])
