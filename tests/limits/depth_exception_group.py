# expect: ExceptionGroup|RecursionError|time
# Nested groups are split and reported.
group = ValueError()
for _ in range(50000):
    group = ExceptionGroup('', [group])
try:
    raise group
except* TypeError:
    pass
