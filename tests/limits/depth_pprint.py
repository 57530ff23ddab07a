# expect: RecursionError|time|memory
# A deep list is laid out.
import pprint
data = []
for _ in range(100000):
    data = [data]
pprint.pformat(data)
