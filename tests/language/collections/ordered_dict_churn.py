# Keys come, go and move at random, and the dict always agrees with a plain list of them.
import random
from collections import OrderedDict

draw = random.Random(7)
for spread in 6, 40, 300:
    # Some keys share a hash, and some have every bit of theirs set.
    pool = [*range(-spread, spread), *(i * (2**61 - 1) for i in range(1, 6)), *map(str, range(spread))]
    table, order = OrderedDict(), []
    for _ in range(2500):
        key, action = draw.choice(pool), draw.randrange(6)
        assert (key in table) == (key in order)
        if key not in order:
            table[key] = key
            order.append(key)
        elif action == 0:
            assert table.popitem(last=False)[0] == order.pop(0)
        elif action == 1:
            assert table.popitem()[0] == order.pop()
        else:
            order.remove(key)
            if action == 2:
                assert table.pop(key) == key
            else:
                table.move_to_end(key, last=action == 3)
                order.insert(len(order) if action == 3 else 0, key)
    assert list(table) == list(dict(table).values()) == order == list(reversed(table))[::-1]
    print(len(order), order[:3], order[-3:])
