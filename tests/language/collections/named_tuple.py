from collections import namedtuple

Point = namedtuple("Point", "x, y", defaults=[0])
point = Point(1)
print(point, point.x, point._replace(y=5), point._asdict(), Point._make("ab"), point == (1, 0))
print(Point._fields, Point._field_defaults, Point.__doc__, Point, namedtuple("Empty", "")())
print(namedtuple("Row", ["a", "def", "a"], rename=True)._fields)
match point:
    case Point(x, y):
        print(x, y)
for attempt in (
    lambda: Point(),
    lambda: Point(1, 2, 3),
    lambda: Point(1, z=2),
    lambda: Point._make([1]),
    lambda: point._replace(z=1),
    lambda: setattr(point, "x", 1),
    lambda: namedtuple("P", "x x"),
    lambda: namedtuple("P", "_x"),
    lambda: namedtuple("P", "def"),
    lambda: namedtuple("P", "1"),
    lambda: namedtuple("P", "x", defaults=[1, 2]),
):
    try:
        print(attempt())
    except Exception as error:
        print(type(error).__name__, error)
