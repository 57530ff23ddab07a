def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Plugin:
    known = []

    def __init_subclass__(cls, label=None, **rest):
        super().__init_subclass__(**rest)
        cls.known.append((cls.__name__, label))

    def __class_getitem__(cls, item):
        return f"{cls.__name__} of {item}"


class First(Plugin, label="one"):
    pass


class Second(First):
    pass


class StandIn:
    def __mro_entries__(self, bases):
        return (First,)


class Third(StandIn()):
    pass


show("Plugin.known, Second[3], Third.__bases__, len(Third.__orig_bases__)")
show("type('X', (Plugin,), {}, unknown=1)")
show("type('X', (StandIn(),), {})")
