# expect: ok
# Code runs on while the entries of its globals move.
from collections import OrderedDict
names = OrderedDict(a=1, b=2)
names['names'] = names
exec('for i in range(1000):\n a += 1\n names.move_to_end("a", last=i % 3 == 0)\n b += a', names)
assert (names['a'], names['b']) == (1001, 501502)
