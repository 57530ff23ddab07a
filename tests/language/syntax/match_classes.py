class Point:
    __match_args__ = ("x", "y")

    def __init__(self, x, y):
        self.x, self.y = x, y

    @property
    def total(self):
        return self.x + self.y


def describe(subject):
    match subject:
        case Point(0, y=0):
            return "origin"
        case Point(missing=_):
            return "never"
        case Point(x, total=10):
            return f"ten from {x}"
        case Point(int(x), str() as y):
            return x, y
        case bool(flag) | int(flag) | list([flag]):
            return flag
        case object():
            return "object"


print([describe(each) for each in (Point(0, 0), Point(3, 7), Point(1, 1), True, 4, [5], 1.5)])
for pattern in ("Point(a, b, c)", "Point(a, x=b)", "describe()", "object(a)"):
    try:
        exec(f"match Point(1, 2):\n case {pattern}: pass")
    except TypeError as error:
        print(error)

