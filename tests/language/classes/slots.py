# ruff: noqa: RUF023
def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Point:
    __slots__ = ("x", "y", "__hidden")

    def __init__(self):
        self.x = 1
        self.__hidden = 2


class Open(Point):
    pass


class Mixed:
    __slots__ = ["a", "__dict__"]


class Lazy:
    __slots__ = (letter for letter in "ab")


point = Point()
show("point.x, point._Point__hidden, Point.x, type(Point.x)")
show("point.y")
show("setattr(point, 'z', 1)")
show("point.__dict__")
show("delattr(point, 'y')")
show("Point.y.__set__(point, 5), Point.y.__get__(point), Point.y.__delete__(point)")
show("Point.y.__set__(1, 5)")
opened = Open()
opened.z = 3
mixed = Mixed()
mixed.a = mixed.b = 1
show("vars(opened), vars(mixed), mixed.a, Lazy.b")
show("opened.__getstate__()")
show("type('X', (), {'__slots__': 'ab', 'ab': 1})")
show("type('X', (), {'__slots__': ['a b']})")
show("type('X', (), {'__slots__': [1]})")


class Outer:
    class Inner:
        __slots__ = ("unset",)


show("Outer.Inner().unset")
show("Outer.Inner().other")
