import math
from decimal import Decimal


class Account:
    __slots__ = ("__dict__", "owner")
    opened = 0

    def __init__(self, owner):
        self.owner = owner
        Account.opened += 1

    @property
    def title(self):
        return self.owner.title()

    @classmethod
    def count(cls):
        return cls.opened

    @staticmethod
    def rate():
        return 1e-300


class Savings(Account):
    def parent(self):
        return super()


def counter():
    total = 0

    def add(amount=1, *, times=1):
        nonlocal total
        total += amount * times
        return total

    return add


add = counter()
add(5)
account = Savings("ada")
account.note = "kept"
parent = account.parent()
bound = account.count
marker = object()
by_identity = {marker: 1, Account: 2, int: 3, len: 4, Decimal: 5, (math.floor, Decimal): 6}
marker_id = id(marker)
loop = [2**70, -(2**62), 2**61, 1.5, math.inf, 3j, b"\xff", "é\ud800", ..., slice(1, None)]
loop.append(loop)
numbers = {40, 8, 16, 3, 1000, -1}
numbers.remove(16)
holes = dict.fromkeys(range(20), 0)
del holes[0], holes[7]
text = "é" * 100
prefixes = [text := text + str(n) for n in range(3)]
raw = b"x" * 200
raw_prefixes = [raw := raw + b"y" for _ in range(3)][::-1]
math.answer = 42
nan = math.nan
# After loading:
print(add(times=2), account.title, account.note, bound(), account.rate(), parent.title)
print([by_identity[key] for key in (marker, Account, int, len, Decimal, (math.floor, Decimal))])
print(id(marker) == marker_id, id(object()) != marker_id, nan is math.nan, math.answer)
print(ascii(loop), loop[-1] is loop)
numbers.add(24)
print(numbers, list(holes)[:8], 19 in holes, frozenset(numbers) in {frozenset(numbers)})
print([(len(each), each[-3:]) for each in prefixes + raw_prefixes], (prefixes[0] + "!")[-2:])
