# expect: time
# The order of a class with 1,900 bases is worked out again and again.
bases = tuple(type('A', (), {}) for _ in range(1900))
while True:
    type('B', bases, {})
