# ruff: noqa: PLE0101
def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Plain:
    pass


class Returns:
    def __init__(self):
        return 1


class Other:
    def __new__(cls, value):
        return value

    def __init__(self, value):
        print("never")


class Both:
    def __new__(cls, *args, **kwargs):
        print("new", args, kwargs)
        return super().__new__(cls)

    def __init__(self, a, b=0):
        self.total = a + b


class Forwards:
    def __init__(self, a):
        super().__init__(a)


class ForwardsNew:
    def __new__(cls, a):
        return super().__new__(cls, a)


show("Plain(1)")
show("object(1)")
show("Returns()")
show("Other(5)")
show("Both(1, b=2).total")
show("Forwards(1)")
show("ForwardsNew(1)")
show("object.__new__(int)")
show("object.__new__(3)")
show("type(x for x in ())()")
show("type(None)(), type(...)(), type(NotImplemented)()")
show("type.__call__(int, '12')")
show("bool(NotImplemented)")
