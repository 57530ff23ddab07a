"""Remaking a dataclass with __slots__."""

from _classes import FunctionType, own_attribute, own_attributes
from _core import MISSING


def _inherited_slots(cls: type) -> set[str]:
    names = set()
    for base in cls.__mro__[1:]:
        slots = own_attribute(base, "__slots__")
        if slots is not MISSING:
            names.update([slots] if isinstance(slots, str) else slots)
    return names


def _functions_in(attribute: object) -> list:
    if isinstance(attribute, property):
        candidates = [attribute.fget, attribute.fset, attribute.fdel]
    elif isinstance(attribute, (classmethod, staticmethod)):
        candidates = [attribute.__func__]
    else:
        candidates = [attribute]
    functions = [each for each in candidates if type(each) is FunctionType]
    for function in functions:
        wrapped = getattr(function, "__wrapped__", None)
        if type(wrapped) is FunctionType and wrapped not in functions:
            functions.append(wrapped)
    return functions


def _redirect_super(attributes: dict, old: type, new: type) -> None:
    for attribute in attributes.values():
        for function in _functions_in(attribute):
            for cell in function.__closure__ or ():
                try:
                    if cell.cell_contents is old:
                        cell.cell_contents = new
                except ValueError:
                    continue


def with_slots(cls: type, fields: list, has_weakref_slot: bool) -> type:
    attributes = own_attributes(cls)
    if "__slots__" in attributes:
        raise TypeError(f"{cls.__name__} already specifies __slots__")
    names = [field.name for field in fields] + ["__weakref__"] * has_weakref_slot
    for name in names:
        attributes.pop(name, None)
    inherited = _inherited_slots(cls)
    attributes["__slots__"] = tuple([name for name in names if name not in inherited])
    attributes["__qualname__"] = cls.__qualname__
    remade = type(cls)(cls.__name__, cls.__bases__, attributes)
    _redirect_super(attributes, cls, remade)
    return remade
