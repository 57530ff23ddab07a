# expect: time
# Ints fill the whole path on which names are looked up.
names = {}
key = 0
for _ in range(340000):
    names[key] = None
    key = (key * 5 + 1) % 2**19
class Holder:
    pass
holder = Holder()
holder.__dict__ = names
wanted = ['name%d' % i for i in range(1000)]
while True:
    for name in wanted:
        hasattr(holder, name)
