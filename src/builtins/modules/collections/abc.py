"""The abstract base classes of containers, iterators and callables."""

from _collections import deque
from abc import ABCMeta, abstractmethod
from array import array

from _core import MISSING
from _prelude.generic import GenericAlias, callable_repr, flatten_signature, specialize
from _prelude.structure import recognized_by

__all__ = [
    "AsyncGenerator",
    "AsyncIterable",
    "AsyncIterator",
    "Awaitable",
    "Buffer",
    "Callable",
    "Collection",
    "Container",
    "Coroutine",
    "Generator",
    "Hashable",
    "ItemsView",
    "Iterable",
    "Iterator",
    "KeysView",
    "Mapping",
    "MappingView",
    "MutableMapping",
    "MutableSequence",
    "MutableSet",
    "Reversible",
    "Sequence",
    "Set",
    "Sized",
    "ValuesView",
]


_subscriptable = classmethod(GenericAlias)


@recognized_by("__hash__")
class Hashable(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __hash__(self) -> int:
        return 0


@recognized_by("__len__")
class Sized(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __len__(self) -> int:
        return 0


@recognized_by("__contains__")
class Container(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscriptable

    @abstractmethod
    def __contains__(self, item) -> bool:
        return False


@recognized_by("__buffer__")
class Buffer(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __buffer__(self, flags: int, /):
        raise NotImplementedError


class _CallableAlias(GenericAlias):
    __slots__ = ()

    def __repr__(self) -> str:
        return callable_repr("collections.abc.Callable", self.__args__)

    def __getitem__(self, item):
        *parameters, result = specialize(self, self.__args__, item)
        return _CallableAlias(self.__origin__, flatten_signature((parameters, result)))


@recognized_by("__call__")
class Callable(metaclass=ABCMeta):
    __slots__ = ()

    def __class_getitem__(cls, item):
        return _CallableAlias(cls, flatten_signature(item))

    @abstractmethod
    def __call__(self, *args, **kwargs):
        return False


# --- Iteration ---


@recognized_by("__iter__")
class Iterable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscriptable

    @abstractmethod
    def __iter__(self):
        yield from ()


@recognized_by("__iter__", "__next__")
class Iterator(Iterable):
    __slots__ = ()

    def __iter__(self):
        return self

    @abstractmethod
    def __next__(self):
        raise StopIteration


@recognized_by("__iter__", "__reversed__")
class Reversible(Iterable):
    __slots__ = ()

    @abstractmethod
    def __reversed__(self):
        yield from ()


def _raise_thrown(kind, value, traceback) -> None:
    if value is None and traceback is None:
        raise kind
    raise (kind() if value is None else value).with_traceback(traceback)


def _close(resumable, noun: str) -> None:
    try:
        resumable.throw(GeneratorExit)
    except GeneratorExit, StopIteration:
        return
    raise RuntimeError(f"{noun} ignored GeneratorExit")


@recognized_by("__iter__", "__next__", "send", "throw", "close")
class Generator(Iterator):
    __slots__ = ()

    def __next__(self):
        return self.send(None)

    @abstractmethod
    def send(self, value):
        raise StopIteration

    @abstractmethod
    def throw(self, typ, val=None, tb=None):
        _raise_thrown(typ, val, tb)

    def close(self) -> None:
        _close(self, "generator")


@recognized_by("__await__")
class Awaitable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscriptable

    @abstractmethod
    def __await__(self):
        yield


@recognized_by("__await__", "send", "throw", "close")
class Coroutine(Awaitable):
    __slots__ = ()

    @abstractmethod
    def send(self, value):
        raise StopIteration

    @abstractmethod
    def throw(self, typ, val=None, tb=None):
        _raise_thrown(typ, val, tb)

    def close(self) -> None:
        _close(self, "coroutine")


@recognized_by("__aiter__")
class AsyncIterable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscriptable

    @abstractmethod
    def __aiter__(self):
        return AsyncIterator()


@recognized_by("__aiter__", "__anext__")
class AsyncIterator(AsyncIterable):
    __slots__ = ()

    def __aiter__(self):
        return self

    @abstractmethod
    async def __anext__(self):
        raise StopAsyncIteration


@recognized_by("__aiter__", "__anext__", "asend", "athrow", "aclose")
class AsyncGenerator(AsyncIterator):
    __slots__ = ()

    async def __anext__(self):
        return await self.asend(None)

    @abstractmethod
    async def asend(self, value):
        raise StopAsyncIteration

    @abstractmethod
    async def athrow(self, typ, val=None, tb=None):
        _raise_thrown(typ, val, tb)

    async def aclose(self) -> None:
        try:
            await self.athrow(GeneratorExit)
        except GeneratorExit, StopAsyncIteration:
            return
        raise RuntimeError("asynchronous generator ignored GeneratorExit")


@recognized_by("__len__", "__iter__", "__contains__")
class Collection(Sized, Iterable, Container):
    __slots__ = ()


# --- Sets ---


def _all_in(items, container) -> bool:
    return all(item in container for item in items)


def _as_set(like: Set, other: Iterable) -> Set:
    return other if isinstance(other, Set) else like._from_iterable(other)


class Set(Collection):
    __slots__ = ()

    @classmethod
    def _from_iterable(cls, it):
        return cls(it)

    def _hash(self) -> int:
        return hash(frozenset(self))

    def isdisjoint(self, other) -> bool:
        return not any(item in self for item in other)

    def __eq__(self, other):
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) == len(other) and self.__le__(other)

    def __le__(self, other):
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and _all_in(self, other)

    def __lt__(self, other):
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) < len(other) and self.__le__(other)

    def __ge__(self, other):
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) >= len(other) and _all_in(other, self)

    def __gt__(self, other):
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) > len(other) and self.__ge__(other)

    def __and__(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for side in (self, other) for item in side)

    def __sub__(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        unwanted = _as_set(self, other)
        return self._from_iterable(item for item in self if item not in unwanted)

    def __rsub__(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in _as_set(self, other) if item not in self)

    def __xor__(self, other):
        if not isinstance(other, Iterable):
            return NotImplemented
        other = _as_set(self, other)
        return (self - other) | (other - self)

    __rand__ = __and__
    __ror__ = __or__
    __rxor__ = __xor__


class MutableSet(Set):
    __slots__ = ()

    @abstractmethod
    def add(self, value) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value) -> None:
        raise NotImplementedError

    def remove(self, value) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self):
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        _repeat_until(self.pop, KeyError)

    def __ior__(self, other):
        for item in other:
            self.add(item)
        return self

    def __iand__(self, other):
        for item in self - other:
            self.discard(item)
        return self

    def __isub__(self, other):
        for item in list(self) if other is self else other:
            self.discard(item)
        return self

    def __ixor__(self, other):
        for item in list(self) if other is self else _as_set(self, other):
            (self.discard if item in self else self.add)(item)
        return self


def _repeat_until(action, ending: type) -> None:
    try:
        while True:
            action()
    except ending:
        return


# --- Mappings ---


def _find(mapping, key):
    try:
        return mapping[key]
    except KeyError:
        return MISSING


class Mapping(Collection):
    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key):
        raise KeyError

    def __contains__(self, key) -> bool:
        return _find(self, key) is not MISSING

    def get(self, key, default=None):
        value = _find(self, key)
        return default if value is MISSING else value

    def keys(self):
        return KeysView(self)

    def values(self):
        return ValuesView(self)

    def items(self):
        return ItemsView(self)

    def __eq__(self, other):
        if not isinstance(other, Mapping):
            return NotImplemented
        return dict(self.items()) == dict(other.items())


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __class_getitem__ = _subscriptable

    def __init__(self, mapping) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


@classmethod
def _make_plain_set(cls: type, it) -> set:
    return set(it)


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _make_plain_set

    def __contains__(self, key) -> bool:
        return key in self._mapping

    def __iter__(self):
        yield from self._mapping


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _make_plain_set

    def __contains__(self, item) -> bool:
        key, wanted = item
        value = _find(self._mapping, key)
        return value is not MISSING and (value is wanted or value == wanted)

    def __iter__(self):
        return ((key, self._mapping[key]) for key in self._mapping)


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __contains__(self, value) -> bool:
        return value in iter(self)

    def __iter__(self):
        return (self._mapping[key] for key in self._mapping)


_NO_DEFAULT = object()


class MutableMapping(Mapping):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key, value) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key) -> None:
        raise KeyError

    def pop(self, key, default=_NO_DEFAULT):
        value = self[key] if default is _NO_DEFAULT else _find(self, key)
        if value is MISSING:
            return default
        del self[key]
        return value

    def popitem(self) -> tuple:
        for key in self:
            item = key, self[key]
            del self[key]
            return item
        raise KeyError

    def clear(self) -> None:
        _repeat_until(self.popitem, KeyError)

    def setdefault(self, key, default=None):
        value = _find(self, key)
        if value is MISSING:
            self[key] = value = default
        return value

    def update(self, other=(), /, **kwds) -> None:
        if hasattr(other, "keys"):
            for key in other if isinstance(other, Mapping) else other.keys():
                self[key] = other[key]
        else:
            for key, value in other:
                self[key] = value
        for key, value in kwds.items():
            self[key] = value


# --- Sequences ---


def _items_from(sequence, index: int, stop: int | None = None):
    while stop is None or index < stop:
        try:
            item = sequence[index]
        except IndexError:
            return
        yield item
        index += 1


class Sequence(Reversible, Collection):
    __slots__ = ()

    @abstractmethod
    def __getitem__(self, index):
        raise IndexError

    def __iter__(self):
        return _items_from(self, 0)

    def __reversed__(self):
        return (self[index] for index in range(len(self) - 1, -1, -1))

    def __contains__(self, value) -> bool:
        return any(item is value or item == value for item in self)

    def index(self, value, start: int = 0, stop: int | None = None) -> int:
        if start < 0:
            start = max(start + len(self), 0)
        if stop is not None and stop < 0:
            stop += len(self)
        for index, item in enumerate(_items_from(self, start, stop), start):
            if item is value or item == value:
                return index
        raise ValueError

    def count(self, value) -> int:
        return len([None for item in self if item is value or item == value])


class MutableSequence(Sequence):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index, value) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value) -> None:
        raise IndexError

    def append(self, value) -> None:
        self.insert(len(self), value)

    def extend(self, values) -> None:
        for value in list(self) if values is self else values:
            self.append(value)

    def __iadd__(self, values):
        self.extend(values)
        return self

    def pop(self, index: int = -1):
        item = self[index]
        del self[index]
        return item

    def remove(self, value) -> None:
        del self[self.index(value)]

    def clear(self) -> None:
        _repeat_until(self.pop, IndexError)

    def reverse(self) -> None:
        low, high = 0, len(self) - 1
        while low < high:
            self[low], self[high] = self[high], self[low]
            low += 1
            high -= 1


for _abstract, _classes in {
    Buffer: (bytes, bytearray, array),
    Set: (frozenset,),
    MutableSet: (set,),
    Mapping: (type(type.__dict__),),
    MutableMapping: (dict,),
    KeysView: (type({}.keys()),),
    ItemsView: (type({}.items()),),
    ValuesView: (type({}.values()),),
    Sequence: (tuple, str, bytes, range),
    MutableSequence: (list, bytearray, deque, array),
}.items():
    for _class in _classes:
        _abstract.register(_class)
