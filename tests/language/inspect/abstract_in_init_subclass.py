import abc
import inspect


class Plugin(abc.ABC):
    def __init_subclass__(cls):
        print(cls.__name__, inspect.isabstract(cls))

    @abc.abstractmethod
    def run(self): ...


class Unfinished(Plugin):
    pass


class Finished(Unfinished):
    def run(self): ...
