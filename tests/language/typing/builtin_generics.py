from typing import TypeVar


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


T = TypeVar("T")


class Ints(list[int]):
    pass


show(
    "list[int], dict[str, list[int]], tuple[int, ...], tuple[()], type[int], list['x'], list[None]"
)
show("list[type(None)], list[[int]], [*tuple[int]]")
show("list[int].__origin__, dict[str, int].__args__, list[int].__name__, type(list[int])")
show("list[int] == list[int], list[int] == list[str], len({list[int], list[int]}), list[int]('ab')")
show("dict[str, T].__parameters__, dict[str, list[T]][int], Ints.__bases__, Ints.__orig_bases__")
show("list[int][int]")
show("dict[T, T][int, str]")
show("int[str]")
