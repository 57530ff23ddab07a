def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Outer:
    """Outer's text."""

    class Inner:
        size = 1


show("Outer.Inner, Outer.Inner.__name__, Outer.Inner.__qualname__, Outer.__module__")
show("Outer.__doc__, Outer.Inner.__doc__, Outer().__doc__, int.__module__, type(Outer.__dict__)")
show("Outer.Inner.__dict__['size'], 'size' in vars(Outer.Inner)")
show("setattr(Outer, '__name__', 'Renamed'), Outer.__name__, Outer")
show("setattr(Outer, '__name__', 3)")
show("setattr(int, 'x', 3)")
show("setattr(Outer, '__doc__', 'new'), Outer.__doc__")
show("Outer.missing")
show("Outer().missing")
show("delattr(Outer, 'missing')")
show("type('Made', (), {'a': 1}), type('Made', (), {'__qualname__': 'x.y'})")
show("[name for name in dir(Outer.Inner()) if not name.startswith('_')]")
show("'__dict__' in dir(object()), '__dict__' in dir(Outer())")
show("Outer.__abstractmethods__")
show("Outer[int]")
