# expect: RecursionError
# Slices inside slices are hashed.
cut = None
for _ in range(300000):
    cut = slice(cut)
hash(cut)
