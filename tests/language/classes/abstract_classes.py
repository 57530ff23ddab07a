from abc import ABC, abstractmethod


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Shape(ABC):
    @abstractmethod
    def area(self): ...
    @property
    @abstractmethod
    def name(self): ...
    @classmethod
    @abstractmethod
    def unit(cls): ...


class Half(Shape):
    name = "half"

    def area(self):
        return 1


class Whole(Half):
    @classmethod
    def unit(cls):
        return cls()


class Foreign:
    pass


class Quacks(ABC):
    @classmethod
    def __subclasshook__(cls, other):
        return hasattr(other, "quack") or NotImplemented


class Duck:
    def quack(self): ...


show("Shape()")
show("Half()")
show("Whole.unit().area(), sorted(Shape.__abstractmethods__), type(Shape)")
show("isinstance(Foreign(), Shape)")
show("Half.register(Foreign)")
show("isinstance(Foreign(), Half), isinstance(Foreign(), Shape), issubclass(Foreign, Whole)")
show("isinstance(Duck(), Quacks), isinstance(1, Quacks)")
show("Shape.register(1)")
show("Half.register(Shape)")
