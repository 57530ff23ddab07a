"""How `object` takes an instance apart, for copying."""

from _classes import MemberDescriptorType, is_builtin_class, own_attributes
from _prelude.dicts import method_of


def reduce_with_protocol(self: object, protocol: int) -> tuple | str:
    if type(self).__reduce__ is not object.__reduce__:
        return self.__reduce__()
    return reduce(self)


def reduce(self: object) -> tuple:
    cls = type(self)
    args, keywords = (), {}
    if hasattr(cls, "__getnewargs_ex__"):
        args, keywords = self.__getnewargs_ex__()
    elif hasattr(cls, "__getnewargs__"):
        args = self.__getnewargs__()
    elif not isinstance(self, (list, dict)):
        for base in cls.__mro__[:-1]:
            if is_builtin_class(base):
                raise TypeError(f"cannot pickle '{cls.__name__}' object")
    items = iter(self) if isinstance(self, list) else None
    pairs = iter(method_of(self, "items")()) if isinstance(self, dict) else None
    if keywords:
        return __newobj_ex__, (cls, args, keywords), self.__getstate__(), items, pairs
    return __newobj__, (cls, *args), self.__getstate__(), items, pairs


def get_state(self: object) -> dict | tuple | None:
    attributes = getattr(self, "__dict__", None)
    attributes = dict(attributes) if attributes else None
    slots = {}
    for cls in type(self).__mro__:
        for name, member in own_attributes(cls).items():
            if type(member) is MemberDescriptorType and hasattr(self, name):
                slots[name] = getattr(self, name)
    return (attributes, slots) if slots else attributes


def __newobj__(cls: type, /, *args: object) -> object:
    return cls.__new__(cls, *args)


def __newobj_ex__(cls: type, args: tuple, keywords: dict) -> object:
    return cls.__new__(cls, *args, **keywords)


def reduce_bytearray(self: bytearray) -> tuple:
    return type(self), (bytes(self),), self.__getstate__()
