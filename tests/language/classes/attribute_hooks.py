def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Logged:
    def __getattribute__(self, name):
        print("get", name)
        return super().__getattribute__(name)

    def __getattr__(self, name):
        if name == "absent":
            raise AttributeError(name)
        return name.upper()

    def __setattr__(self, name, value):
        object.__setattr__(self, name, value + 1)

    def __delattr__(self, name):
        print("del", name)
        super().__delattr__(name)

    def __dir__(self):
        return ("b", "a")


class Proxy:
    @property
    def __class__(self):
        return int


logged = Logged()
logged.x = 1
show("logged.x, logged.other")
show("hasattr(logged, 'absent'), hasattr(logged, 'y'), getattr(logged, 'absent', 0)")
del logged.x
show("dir(logged)")
show("isinstance(Proxy(), int), isinstance(Proxy(), (str, int)), isinstance(Proxy(), str)")
