class Refused(ConnectionError):
    def __init__(self, host, port):
        self.address = host, port


class Coded(ExceptionGroup):
    def __new__(cls, message, members, code):
        group = super().__new__(cls, message, members)
        group.code = code
        return group


error = Refused("db", 1)
print(repr(error), error.errno, error.address)
group = Coded("some", [KeyError()], 3)
print(group, group.code, group.exceptions)
