def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Field:
    def __set_name__(self, owner, name):
        print("named", owner.__name__, name)
        self.name = name

    def __get__(self, instance, owner):
        return self.name if instance is None else instance.__dict__[self.name] + 1

    def __set__(self, instance, value):
        instance.__dict__[self.name] = value


class Record:
    a = Field()
    b = Field()

    @classmethod
    def make(cls):
        """Makes."""
        return cls.__name__

    @staticmethod
    def twice(x):
        return x * 2


class Child(Record):
    pass


record = Record()
record.a = 1
show("record.a, Record.b, Child.make(), Child().make(), record.twice(2)")
show("Record.__dict__['twice'](4), Record.__dict__['make'].__get__(None, Child)()")
show("Record.__dict__['make'].__name__, Record.__dict__['make'].__doc__, Record.make.__self__")
show("Record.make, staticmethod(len), classmethod(len)")


class Broken:
    def __set_name__(self, owner, name):
        raise ValueError("no")


try:

    class Holder:
        field = Broken()
except ValueError as error:
    print(error.__notes__)
