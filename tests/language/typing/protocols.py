from typing import (
    Protocol,
    SupportsAbs,
    SupportsInt,
    TypeVar,
    get_protocol_members,
    is_protocol,
    runtime_checkable,
)


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


T = TypeVar("T")


@runtime_checkable
class Closes(Protocol):
    def close(self):
        return "default"


@runtime_checkable
class Named(Protocol):
    name: str


class Source(Protocol[T]):
    def read(self) -> T: ...


class Door:
    def __init__(self):
        self.name = "door"

    def close(self): ...


class Explicit(Closes):
    pass


class Reader(Source[int], Door):
    pass


show(
    "isinstance(Door(), Closes), issubclass(Door, Closes), isinstance(1, Closes), Explicit().close()"
)
show("isinstance(Door(), Named), isinstance(1, Named), Reader().name, Source[int], Source.__mro__")
show("isinstance(Door(), Explicit), isinstance(Reader(), Reader)")
show("issubclass(Door, Named)")
show("isinstance(Door(), Source)")
show("Closes()")
show("runtime_checkable(Door)")
show("type(Closes)('X', (Door, Protocol), {})")
show("get_protocol_members(Named), is_protocol(Closes), is_protocol(Explicit)")
show("isinstance(1.5, SupportsInt), isinstance('', SupportsInt), SupportsAbs[int]")
