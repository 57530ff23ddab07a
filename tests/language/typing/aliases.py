import typing
from typing import *


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


T = TypeVar("T")
P = ParamSpec("P")
show(
    "List, List[int], Dict[str, List[Any]], Tuple[int, ...], Tuple[()], Type[int], Set['x'], List[None]"
)
show("Callable[[int, str], None], Callable[..., int], Callable[[], T][int], Callable[P, int]")
show(
    "Callable[P, T][[int, str], float], Callable[Concatenate[int, P], int], Callable[[List[int]], int]"
)
show(
    "Iterable[int], Mapping[str, T][int], Generator[int], DefaultDict[str, int], ContextManager[int]"
)
show("List[int] == List[int], List[int] == list[int], List[int].__origin__, List[int].__name__")
show("get_origin(Sequence[int]), get_origin(List), get_origin(int), get_args(Callable[[int], str])")
show(
    "isinstance([], List), isinstance({}, Mapping), isinstance(len, Callable), issubclass(list, Sized)"
)
show("isinstance([], List[int])")
show("isinstance(1, Any)")
show("List()")
show("Dict[int]")
show("List[int, str]")
show(
    "Any, NoReturn, Self, ClassVar[int], Final[int], Final, TypeGuard[int], List[int] | None, Any | int"
)
show(
    "Literal[1, 'a', 1, True, None], Literal[1, 2] == Literal[2, 1], get_args(Literal[Literal[1], 2])"
)
show("Annotated[int, 'a'], Annotated[Annotated[T, 1], 2][str], get_args(Annotated[int, 1, 2])")
show("Annotated[int, 1].__metadata__, get_origin(Annotated[int, 1]), Annotated[int, 1]('3')")
show("Annotated[int]")
show("Self[int]")
show("ClassVar()")
show("typing.absent")
