# expect: memory
# Classes are kept.
keep = []
while True:
    keep.append(type('A', (), {}))
