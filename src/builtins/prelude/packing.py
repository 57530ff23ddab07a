"""What struct and array need guest code for."""

from array import array

from _core import index_of, unwrap

CONVERTERS = {"?": bool, "e": float, "f": float, "d": float, "F": complex, "D": complex}


def convert_value(values: tuple, place: tuple[int, str]) -> tuple:
    """`values`, with one of them made the builtin type that its format code stands for."""
    index, code = place
    convert = CONVERTERS.get(code)
    value = values[index]
    converted = index_of(value) if convert is None else convert(value)
    return (*values[:index], converted, *values[index + 1 :])


def extend_from_list(self: array, items: list) -> None:
    if not isinstance(items, list):
        raise TypeError("arg must be list")
    target = unwrap(self)
    target.extend(array(target.typecode, items))


def reduce_array(self: array) -> tuple:
    items = unwrap(self)
    return type(self), (items.typecode, items.tolist()), getattr(self, "__dict__", None)
