from functools import cached_property, update_wrapper, wraps


def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


def original(number: int) -> str:
    """Documented."""


original.tag = "kept"


@wraps(original)
def wrapper(*arguments):
    pass


class Circle:
    @cached_property
    def area(self):
        """How big."""
        print("computing")
        return 3


class Slotted:
    __slots__ = ()
    area = cached_property(original)


circle = Circle()
show(
    lambda: (wrapper.__name__, wrapper.__qualname__, wrapper.__doc__, wrapper.tag),
    lambda: (wrapper.__wrapped__ is original, wrapper.__annotations__),
    lambda: update_wrapper(lambda: 0, len).__name__,
    lambda: (circle.area, circle.area, vars(circle), Circle.area.__doc__),
    lambda: (delattr(circle, "area"), circle.area),
    lambda: Slotted().area,
)
