def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


def outer(a, b=2, *, c=3):
    """Text."""

    def inner():
        return a

    return inner


class Thing:
    def method(self, x: int) -> str:
        """Does."""

    def __repr__(self):
        return "thing"


thing = Thing()
show("outer.__name__, outer(1).__qualname__, outer.__doc__, outer.__module__")
show("outer.__defaults__, outer.__kwdefaults__, outer.__closure__, outer.__dict__")
show("outer(7).__closure__[0].cell_contents, outer.__call__(8)()")
outer.__defaults__ = (5, 6)
outer.__name__ = "renamed"
outer.tag = 1
show("outer()(), outer.__name__, vars(outer)")
show("setattr(outer, '__name__', 1)")
show("setattr(outer, '__defaults__', 1)")
show("thing.method, thing.method.__name__, thing.method.__doc__, thing.method.__self__")
show(
    "thing.method == thing.method, thing.method == Thing().method, len({thing.method, thing.method})"
)
show("thing.method.__annotations__, thing.method.__func__ is Thing.method")
show("thing.method.absent")
show("setattr(thing.method, 'x', 1)")
show("outer.__get__(9)()()")
show(
    "len, len.__name__, str.upper, str.upper.__qualname__, [].append.__name__, type(len), type([].pop)"
)
show("'a'.upper.__self__, str.upper.__get__('b')(), len.__module__")
