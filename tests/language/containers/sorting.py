state = 12345


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % limit


class Key:
    def __init__(self, value):
        self.value = value

    def __lt__(self, other):
        return self.value < other.value


makers = {
    "ints": lambda: below(50) - 25,
    "wide ints": lambda: (below(2000) - 1000) << below(70),
    "reals": lambda: [below(9) - 4, (below(90) - 45) / 8, -0.0][below(3)],
    "texts": lambda: "a long shared prefix"[: below(21)] + "\0aé€"[below(4)] * below(3),
    "tuples": lambda: (below(3), "xy"[below(2)], below(5) / 2)[: 1 + below(3)],
}
for name, make in makers.items():
    for size in (2, 7, 70):
        keys = [make() for _ in range(size)]
        for reverse in (False, True):
            order = sorted(range(size), key=keys.__getitem__, reverse=reverse)
            slow = sorted(range(size), key=lambda i, keys=keys: Key(keys[i]), reverse=reverse)
            print(name, size, order == slow, hash(tuple(order)))
    many = keys * 7
    print(hash(tuple(sorted(range(len(many)), key=many.__getitem__))))
nan = float("nan")
print(sorted([3, nan, 1, 2, nan, 0]), sorted([True, 0, 2, False]))
