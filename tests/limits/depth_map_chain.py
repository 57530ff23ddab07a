# expect: RecursionError|ok
# 200,000 maps, each over the last.
source = [1]
for _ in range(200000):
    source = map(abs, source)
next(source)
