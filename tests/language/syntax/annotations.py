def noisy():
    print("evaluated")
    return int


def function(a: noisy(), /, *rest: str, b: "Later" = 1, **more: Later) -> list[int]:
    unused: noisy() = 1


print("defined")
try:
    function.__annotations__
except NameError as error:
    print(error)


class Later:
    class Nested:
        pass

    first: Nested
    __second: int = 2
    (ignored): int = 3

    def method(self, other: Nested) -> Later:
        pass


def enclosing(kind):
    def inner(value: kind):
        pass

    kind = bytes
    return inner


print(sorted(function.__annotations__.items()))
print(Later.__annotations__, Later.method.__annotations__, enclosing(str).__annotations__)

# ruff: noqa: B018, F841
