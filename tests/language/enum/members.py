# ruff: noqa: PIE796
import copy
import enum
import json


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


class Color(enum.Enum):
    RED = 1
    GREEN = enum.auto()
    CRIMSON = 1
    LIST = [1]

    def describe(self):
        return f"{self.name.lower()}={self.value}"

print(Color.RED, repr(Color.GREEN), list(Color), len(Color), Color, type(Color), f"{Color.RED:>12}")
print(Color(2), Color["CRIMSON"], Color([1]), Color(Color.RED), list(reversed(Color)))
print(Color.__members__, 1 in Color, 7 in Color, Color.RED in Color, Color.RED == 1)
print({Color.RED: 1}[Color.CRIMSON], Color.GREEN.describe(), copy.deepcopy(Color.RED) is Color.RED)
attempt(lambda: Color(9))
attempt(lambda: Color["x"])
attempt(lambda: Color.BLUE)
attempt(lambda: Color.value)
attempt(lambda: Color.RED < Color.GREEN)
attempt(lambda: setattr(Color, "RED", 2))
attempt(lambda: delattr(Color, "RED"))
attempt(lambda: setattr(Color.RED, "value", 2))
attempt(lambda: enum.unique(Color))
attempt(lambda: json.dumps(Color.RED))
match Color(1):
    case Color.GREEN:
        print("green")
    case Color.RED:
        print("red")
