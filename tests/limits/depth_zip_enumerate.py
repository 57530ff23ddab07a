# expect: RecursionError
# Native iterators, each over the last.
source = iter([1])
for _ in range(100000):
    source = zip(enumerate(source))
next(source)
