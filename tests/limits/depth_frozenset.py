# expect: RecursionError
# Equal frozensets inside frozensets are compared.
left = right = 0
for _ in range(50000):
    left, right = frozenset([left]), frozenset([right])
left == right
