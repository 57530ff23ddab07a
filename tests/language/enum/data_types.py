import dataclasses
import enum
import json


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Level(enum.IntEnum):
    LOW = 1
    HIGH = 5

class Mode(enum.StrEnum):
    FAST = enum.auto()
    SLOW = "s"

class Old(str, enum.Enum):
    A = "a"

class Ratio(float, enum.Enum):
    HALF = 0.5

@dataclasses.dataclass
class Size:
    legs: int
    tail: bool = True

class Animal(Size, enum.Enum):
    DOG = 4
    BIRD = 2, False

for member in (Level.HIGH, Mode.FAST, Old.A, Ratio.HALF, Animal.BIRD):
    print(member, repr(member), f"{member}", f"{member:>6}", "%s" % (member,), repr(member.value))
print(Level.LOW + 1, Level.LOW < Level.HIGH, [0, 1][Level.LOW], f"{Level.HIGH:03d}", max(Level))
print(Mode("s"), Mode.FAST == "fast", Mode.FAST.upper(), {"a": 1}[Old.A], {Level.LOW: 2}[1])
print(json.dumps({Mode.FAST: Level.HIGH, Level.LOW: [Old.A, Ratio.HALF]}), ",".join(Mode))
print(Animal.DOG.legs, "s" in Mode, sorted(Level, reverse=True), Old.A + "b")
attempt(lambda: enum.StrEnum("Bad", {"A": 1}))
attempt(lambda: enum.IntEnum("Bad", {"A": "x"}))
