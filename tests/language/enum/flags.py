import enum


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Access(enum.Flag):
    NONE = 0
    READ = enum.auto()
    WRITE = enum.auto()
    RUN = enum.auto()
    BOTH = READ | WRITE

class Bits(enum.IntFlag):
    R = 4
    W = 2
    X = 1

mixed = Access.READ | Access.RUN
print(list(Access), mixed, repr(mixed), mixed.name, list(mixed), len(mixed), Access, ~mixed)
print(Access.READ in mixed, mixed & Access.WRITE, mixed ^ Access.RUN, Access(5) is mixed, Access(-1))
print(Access(3), bool(Access.NONE), 5 in Access, 64 in Access, ~Access.NONE)
for bits in (Bits.R | Bits.X, Bits(0), Bits(8), Bits.R | 8, 1 | Bits.W, ~Bits.R, Bits(-9), Bits.R + 1):
    print(bits, repr(bits))
attempt(lambda: Access(9))
attempt(lambda: Access("x"))
attempt(lambda: Access.READ | 1)
attempt(lambda: 1 in Access.READ)
for boundary in enum.FlagBoundary:
    attempt(lambda: enum.Flag("F", "a b", boundary=boundary)(5))
print(enum.Flag("F", "a b")(0), enum.show_flag_values(13))
