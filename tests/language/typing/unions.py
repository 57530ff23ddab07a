from typing import Optional, TypeVar, Union, get_args, get_origin


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


T = TypeVar("T")
show(
    "int | None, None | int, int | str | int, int | int, list[int] | None, (int | str) | (str | float)"
)
show("Union[int, str], Union[int], Optional[int], Optional['Node'], Union[int, Union[str, None]]")
show("int | str == str | int, Optional[int] == int | None, hash(int | str) == hash(str | int)")
show("type(int | str), get_origin(int | str), get_args(int | None), (int | str).__name__")
show("Optional[T], Optional[T][int], (list[T] | T).__parameters__")
show("int | 1")
show("int | 'a'")
show("None | None")
show("Union[()]")
show("Optional[int, str]")
show("(int | str)()")
