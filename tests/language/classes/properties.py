def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Box:
    @property
    def size(self):
        """How big."""
        return self._size

    @size.setter
    def size(self, value):
        self._size = value * 2

    @size.deleter
    def size(self):
        print("deleted")

    @property
    def fixed(self):
        return 1

    blind = property(None, lambda self, value: None)


class Loud(property):
    def __get__(self, instance, owner=None):
        print("get")
        return super().__get__(instance, owner)


class User:
    @Loud
    def value(self):
        return 7

    @value.setter
    def value(self, new):
        print("set", new)


box = Box()
box.size = 2
del box.size
show("box.size, Box.size.__doc__, Box.size.__name__, Box.size.fget.__qualname__, Box.fixed.fset")
show("Box.size.__set__(box, 5), Box.size.__get__(box)")
show("setattr(box, 'fixed', 2)")
show("delattr(box, 'fixed')")
show("Box.fixed.__set__(box, 1)")
show("box.blind")
show("Box().size")
show("User().value, setattr(User(), 'value', 1), type(User.value)")
