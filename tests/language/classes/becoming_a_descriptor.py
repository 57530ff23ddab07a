class Plain:
    pass


class Descriptor:
    def __get__(self, instance, owner):
        return "described"


class Holder:
    value = Plain()


def read():
    return Holder().value


print(type(read()).__name__, type(read()).__name__)
Holder.__dict__["value"].__class__ = Descriptor
print(read())
