# What builtins make of subclasses and of objects that only resemble the type that they want.
from array import array
from collections import deque
from decimal import Decimal
from fractions import Fraction


class Level(int):
    def __float__(self):
        return 2.5


class Vast:
    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size


class Backwards(deque):
    def __iter__(self):
        return reversed(self)


class Comma(str):
    pass


for source in [
    "'%.1f %d' % (Level(1), Level(1))",
    "len(Vast(2**70))",
    "len(Vast(-(2**70)))",
    "Backwards([1, 2])",
    "Backwards([1, 2]) == deque([2, 1]), deque([1, 3]) < Backwards([1, 2])",
    "'' % deque()",
    "'' % []",
    "ord(array('b', [97]))",
    "int(array('b', [49]), 10)",
    "b'a,b'.partition(bytearray(b',')), bytearray(b'a,b').rpartition(b',')",
    "[type(part).__name__ for part in 'a,b'.partition(Comma(','))]",
    "complex(Decimal(1), -0.0), complex(1, -0.0)",
    "complex(7**400, '')",
    "round(Fraction(1, 3), 2.5)",
    "round(Fraction(2500, 3), -2), round(Fraction(1, 8), 2)",
    "b''.decode('unknown')",
    "'a'.encode('\\ud800')",
    "b'a'.decode('a\\0')",
    "str(1, '\\ud800')",
]:
    try:
        print(eval(source))
    except Exception as error:
        print(type(error).__name__, "" if "round" in source else error)
