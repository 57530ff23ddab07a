"""ChainMap, UserDict, UserList and UserString, which keep their items in other containers."""

from collections.abc import Callable, Iterator, Mapping, MutableMapping, MutableSequence, Sequence

from _core import enter_repr, leave_repr
from _prelude.dicts import from_keys, method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

# The module that the classes say they belong to.
__name__ = "collections"


class ChainMap(MutableMapping):
    """Several mappings searched in turn. Changes go to the first."""

    def __init__(self, *maps: Mapping) -> None:
        self.maps = list(maps or [{}])

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: object = None, /) -> ChainMap:
        return cls(dict.fromkeys(iterable, value))

    def new_child(self, m: Mapping | None = None, **values: object) -> ChainMap:
        first = {} if m is None else m
        if values:
            first.update(values)
        return type(self)(first, *self.maps)

    @property
    def parents(self) -> ChainMap:
        return type(self)(*self.maps[1:])

    def __missing__(self, key: object) -> object:
        raise KeyError(key)

    def __getitem__(self, key: object) -> object:
        for layer in self.maps:
            # Asking first would pass over a layer that makes up its values, such as a defaultdict.
            if type(layer) is not dict or key in layer:
                try:
                    return layer[key]
                except KeyError:
                    continue
        return self.__missing__(key)

    def get(self, key: object, default: object = None) -> object:
        return self[key] if key in self else default  # noqa: SIM401

    def __contains__(self, key: object) -> bool:
        return any(key in layer for layer in self.maps)

    def __iter__(self) -> Iterator:
        return iter({key: None for layer in reversed(self.maps) for key in layer})

    def __len__(self) -> int:
        return len({key for layer in self.maps for key in layer})

    def __bool__(self) -> bool:
        return any(self.maps)

    def __setitem__(self, key: object, value: object) -> None:
        self.maps[0][key] = value

    def __delitem__(self, key: object) -> None:
        try:
            del self.maps[0][key]
        except KeyError:
            raise _not_in_first(key) from None

    def pop(self, key: object, *default: object) -> object:
        try:
            return self.maps[0].pop(key, *default)
        except KeyError:
            raise _not_in_first(key) from None

    def popitem(self) -> tuple:
        if not self.maps[0]:
            raise KeyError("No keys found in the first mapping.")
        return self.maps[0].popitem()

    def clear(self) -> None:
        self.maps[0].clear()

    def copy(self) -> ChainMap:
        first, *rest = self.maps
        return type(self)(method_of(first, "copy")(), *rest)

    __copy__ = copy

    def __ior__(self, other: object) -> ChainMap:  # noqa: PYI034
        self.maps[0].update(other)
        return self

    def __or__(self, other: Mapping) -> ChainMap:
        return self.copy().__ior__(other) if isinstance(other, Mapping) else NotImplemented

    def __ror__(self, other: Mapping) -> ChainMap:
        return type(self)({**other, **self}) if isinstance(other, Mapping) else NotImplemented

    def __repr__(self) -> str:
        if not enter_repr(self):
            return "..."
        try:
            return f"{type(self).__name__}({repr(self.maps)[1:-1]})"
        finally:
            leave_repr(self)


def _not_in_first(key: object) -> KeyError:
    return KeyError(f"Key not found in the first mapping: {key!r}")


def _data_of(value: object, wrapper: type) -> object:
    return value.data if isinstance(value, wrapper) else value


def _clone(wrapper: object) -> object:
    """A copy with its own `data`, made with no call of __init__."""
    clone = type(wrapper).__new__(type(wrapper))
    vars(clone).update(vars(wrapper), data=wrapper.data.copy())
    return clone


def _forward(cls: type, names: str, finish: Callable | None = None) -> None:
    """Gives `cls` methods that call those of `data`, with any other `cls` opened to its own."""

    def make(name: str) -> Callable:
        def method(self: object, /, *arguments: object, **keywords: object) -> object:
            opened = [_data_of(argument, cls) for argument in arguments]
            result = getattr(self.data, name)(*opened, **keywords)
            return result if finish is None or result is NotImplemented else finish(self, result)

        method.__name__ = name
        method.__qualname__ = f"{cls.__name__}.{name}"
        return method

    for name in names.split():
        setattr(cls, name, make(name))


def _rewrap(wrapper: object, data: object) -> object:
    return type(wrapper)(data)


_ORDERINGS = "__lt__ __le__ __eq__ __gt__ __ge__"


class UserDict(MutableMapping):
    """A mapping over the dict `data`, for subclasses whose overrides every method respects."""

    def __init__(self, dict: object = None, /, **values: object) -> None:
        self.data = {}
        for source in (dict, values or None):
            if source is not None:
                self.update(source)

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: object = None) -> UserDict:
        return from_keys(cls, iterable, value)

    def __getitem__(self, key: object) -> object:
        if key not in self.data and hasattr(type(self), "__missing__"):
            return type(self).__missing__(self, key)
        return self.data[key]

    def __setitem__(self, key: object, item: object) -> None:
        self.data[key] = item

    def __delitem__(self, key: object) -> None:
        del self.data[key]

    def __contains__(self, key: object) -> bool:
        return key in self.data

    def __iter__(self) -> Iterator:
        return iter(self.data)

    def __len__(self) -> int:
        return len(self.data)

    def __repr__(self) -> str:
        return repr(self.data)

    def get(self, key: object, default: object = None) -> object:
        return self[key] if key in self else default  # noqa: SIM401

    def __or__(self, other: object) -> UserDict:
        other = _data_of(other, UserDict)
        return type(self)(self.data | other) if isinstance(other, dict) else NotImplemented

    def __ror__(self, other: object) -> UserDict:
        other = _data_of(other, UserDict)
        return type(self)(other | self.data) if isinstance(other, dict) else NotImplemented

    def __ior__(self, other: object) -> UserDict:  # noqa: PYI034
        self.data |= _data_of(other, UserDict)
        return self

    def __copy__(self) -> UserDict:
        return _clone(self)

    def copy(self) -> UserDict:
        clone = _clone(self)
        clone.data.clear()
        clone.update(self)
        return clone


class UserList(MutableSequence):
    """A sequence over the list `data`, for subclasses."""

    __hash__ = None

    def __init__(self, initlist: object = None) -> None:
        self.data = [] if initlist is None else list(_data_of(initlist, UserList))

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, i: int | slice) -> object:
        found = self.data[i]
        return type(self)(found) if isinstance(i, slice) else found

    def __setitem__(self, i: int | slice, item: object) -> None:
        self.data[i] = item

    def __delitem__(self, i: int | slice) -> None:
        del self.data[i]

    def insert(self, i: int, item: object) -> None:
        self.data.insert(i, item)

    def append(self, item: object) -> None:
        self.data.append(item)

    def __add__(self, other: object) -> UserList:
        return type(self)([*self.data, *_data_of(other, UserList)])

    def __radd__(self, other: object) -> UserList:
        return type(self)([*_data_of(other, UserList), *self.data])

    def __iadd__(self, other: object) -> UserList:  # noqa: PYI034
        self.data += _data_of(other, UserList)
        return self

    def __imul__(self, count: int) -> UserList:  # noqa: PYI034
        self.data *= count
        return self

    def __copy__(self) -> UserList:
        return _clone(self)

    def copy(self) -> UserList:
        return type(self)(self)


_forward(UserList, _ORDERINGS)
_forward(UserList, "__repr__ __contains__ clear count extend index pop remove reverse sort")
_forward(UserList, "__mul__ __rmul__", _rewrap)


class UserString(Sequence):
    """A sequence over the str `data`, for subclasses."""

    maketrans = staticmethod(str.maketrans)

    def __init__(self, seq: object) -> None:
        self.data = seq if isinstance(seq, str) else str(_data_of(seq, UserString))

    def __len__(self) -> int:
        return len(self.data)

    def __getitem__(self, index: int | slice) -> UserString:
        return type(self)(self.data[index])

    def __int__(self) -> int:
        return int(self.data)

    def __float__(self) -> float:
        return float(self.data)

    def __complex__(self) -> complex:
        return complex(self.data)

    def __add__(self, other: object) -> UserString:
        return type(self)(self.data + str(_data_of(other, UserString)))

    def __radd__(self, other: object) -> UserString:
        return type(self)(str(other) + self.data)

    def __rmod__(self, template: object) -> UserString:
        return type(self)(str(template) % self)


_forward(UserString, _ORDERINGS)
_forward(
    UserString,
    """__str__ __repr__ __hash__ __getnewargs__ __contains__ count encode endswith find format
    format_map index isalnum isalpha isascii isdecimal isdigit isidentifier islower isnumeric
    isprintable isspace istitle isupper join partition rfind rindex rpartition rsplit split
    splitlines startswith""",
)
_forward(
    UserString,
    """__mod__ __mul__ __rmul__ capitalize casefold center expandtabs ljust lower lstrip
    removeprefix removesuffix replace rjust rstrip strip swapcase title translate upper zfill""",
    _rewrap,
)
