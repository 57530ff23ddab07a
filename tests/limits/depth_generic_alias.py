# expect: RecursionError
# list[list[...]] is printed.
alias = int
for _ in range(50000):
    alias = list[alias]
repr(alias)
