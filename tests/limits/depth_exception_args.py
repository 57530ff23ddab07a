# expect: RecursionError
# Each exception's argument is the last.
error = 1
for _ in range(200000):
    error = ValueError(error)
str(error)
