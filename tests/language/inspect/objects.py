import abc
import functools
import inspect


class Base(abc.ABC):
    """A base.

        Indented.
    """

    size: int

    @abc.abstractmethod
    def run(self):
        """Runs."""

    @property
    def name(self):
        """Its name."""


class Child(Base):
    def run(self):
        yield 1

    async def fetch(self):
        pass

    async def stream(self):
        yield 1

    @property
    def name(self):
        return "child"


child = Child()
coroutine = child.fetch()
TESTS = (
    "isclass isabstract isfunction ismethod isbuiltin isroutine ismodule isgenerator iscoroutine "
    "isasyncgen isawaitable isgeneratorfunction iscoroutinefunction isasyncgenfunction isdatadescriptor"
)
for target in (
    Base, Child, child, Child.run, child.fetch, functools.partial(child.stream), child.run(), coroutine,
    child.stream(), len, str.upper, abc, Child.name, inspect.markcoroutinefunction(lambda: 0),
):
    print([name for name in TESTS.split() if getattr(inspect, name)(target)])
print(inspect.getcoroutinestate(coroutine), coroutine.close(), inspect.getcoroutinestate(coroutine))
generator = child.run()
for _ in range(3):
    print(inspect.getgeneratorstate(generator), next(generator, None))
print([name for name, _ in inspect.getmembers(child, inspect.ismethod) if name[0] != "_"], inspect.getmro(Child))
print([inspect.getdoc(each) for each in (Child, Child.run, child.run, Child.name, Child.fetch)])
print(repr(inspect.cleandoc("  a\n\n    b\n      c\n")), inspect.get_annotations(Base))
