state = 99


def below(limit):
    global state
    state = (state * 1103515245 + 12345) % 2**31
    return (state >> 8) % limit


def numbers():
    return [below(300) - 40 for _ in range(below(3) * below(20))]


names = ["union", "intersection", "difference", "symmetric_difference", "update"]
names += [name + "_update" for name in names[1:4]]
current = set()
for turn in range(400):
    operand = [set, frozenset, list, dict.fromkeys, iter][below(5)](numbers())
    result = getattr(current, names[below(8)])(operand)
    current = current if result is None else result
    current.discard(below(100))
    current.add(below(5000))
    if below(4) == 0:
        current.pop()
    if turn % 20 == 0:
        print(hash(tuple(current)), hash(frozenset(current)), list(current)[:8])
print({(1, 2), (2, 1), (0, 0)} | {1.5, -1}, set(range(100, 0, -17)))
