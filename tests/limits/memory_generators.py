# expect: memory
# Suspended generators are kept.
def numbers():
    yield 1
keep = []
while True:
    keep.append(numbers())
