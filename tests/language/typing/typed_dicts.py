from typing import NotRequired, ReadOnly, Required, TypedDict, get_type_hints, is_typeddict


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


class Film(TypedDict):
    title: ReadOnly[str]
    year: NotRequired[int]


class Rated(Film, total=False):
    stars: int
    sequel: Required["Rated"]


Made = TypedDict("Made", {"a-b": int}, total=False)
show("Film(title='a'), type(Film(title='a')), Rated.__annotations__['year'], Rated.__total__")
show("sorted(Rated.__required_keys__), sorted(Rated.__optional_keys__), Film.__readonly_keys__")
show("get_type_hints(Rated), Made.__annotations__, Made.__optional_keys__, Made, Rated.__bases__")
show("is_typeddict(Film), is_typeddict(dict)")
show("isinstance({}, Film)")
