def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Shown:
    def __repr__(self):
        return "shown"


class Custom(Exception):
    def __init__(self, code):
        super().__init__(f"code {code}")
        self.code = code


class Silent(Exception):
    def __init__(self, a, b):
        pass


for error in [
    ValueError(),
    ValueError("a"),
    ValueError("a", 1),
    ValueError(Shown()),
    KeyError("k"),
    KeyError(),
    KeyError(1, 2),
    Custom(3),
    Silent(1, 2),
    Exception((1, 2)),
]:
    print(repr(error), "|", error, "|", error.args)
error.args = [1]
show("error, Custom(4).__reduce__()")
show("ValueError(a=1)")
show("IOError, EnvironmentError, ExceptionGroup.__mro__, TabError.__mro__")
