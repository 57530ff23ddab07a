import enum


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Planet(enum.Enum):
    EARTH = (5.9, 6.3)

    def __init__(self, mass, radius):
        self.mass = mass

    @property
    def heavy(self):
        return self.mass > 1

    @enum.property
    def label(self):
        return self.name.title()

    @classmethod
    def _missing_(cls, value):
        return cls.__members__.get(str(value).upper(), 3 if value == 3 else None)

class Coded(bytes, enum.Enum):
    def __new__(cls, value, label):
        made = bytes.__new__(cls, [value])
        made._value_ = value
        made.label = label
        return made

    X = (0, "ex")

class Named(enum.Enum):
    @staticmethod
    def _generate_next_value_(name, start, count, last_values):
        return name * 2

    def __str__(self):
        return self.value

class Parts(Named):
    _ignore_ = "scratch"
    scratch = 1
    name = enum.auto()
    value = enum.auto()
    limit = enum.nonmember(3)
    size = enum.member(len)
    __hidden = 4

    class Inner:
        pass

class Loud(enum.Enum):
    A = "a"

    @property
    def value(self):
        return super().value.upper()

print(Planet.EARTH.heavy, Planet.EARTH.label, Planet("earth"), Planet(5.9, 6.3), Loud.A.value)
print(Coded(0).label, Coded.X.value, list(Parts), Parts.name.name, Parts.limit, f"{Parts.value}")
attempt(lambda: Planet(3))
attempt(lambda: Planet.label)
attempt(lambda: Parts.scratch)
attempt(lambda: list(enum.Enum("E", "a, b c", start=3)))
attempt(lambda: list(enum.Enum("E", [("a", "x")], type=str)))
attempt(lambda: list(enum.Flag("E", ["a", "b", "c"])))
attempt(lambda: enum.Enum("E", "a a"))
attempt(lambda: enum.Enum("E", "_a_"))
attempt(lambda: enum.Enum("E", "mro"))
attempt(lambda: enum.Enum(1))
attempt(lambda: enum.verify(enum.CONTINUOUS)(enum.Enum("E", {"a": 1, "b": 4})))
attempt(lambda: enum.verify(enum.UNIQUE)(enum.Enum("E", {"a": 1, "b": 1})))
attempt(lambda: enum.verify(enum.NAMED_FLAGS)(enum.Flag("E", {"a": 1, "b": 7})))
try:
    class More(Planet):
        MARS = (1, 2)
except TypeError as error:
    print(error)
