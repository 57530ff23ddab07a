"""The abstract base classes of containers, iterators and callables."""

from _collections import deque
from abc import ABCMeta, abstractmethod
from array import array

from _classes import MappingProxyType
from _core import MISSING
from _prelude.generic import GenericAlias, callable_repr, flatten_signature, specialize
from _prelude.structure import recognized_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Self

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
    def __contains__(self, item: object) -> bool:
        return False


@recognized_by("__buffer__")
class Buffer(metaclass=ABCMeta):
    __slots__ = ()

    @abstractmethod
    def __buffer__(self, flags: int, /) -> memoryview:
        raise NotImplementedError


class _CallableAlias(GenericAlias):
    __slots__ = ()

    def __repr__(self) -> str:
        return callable_repr("collections.abc.Callable", self.__args__)

    def __getitem__(self, item: object) -> _CallableAlias:
        *parameters, result = specialize(self, self.__args__, item)
        return _CallableAlias(self.__origin__, flatten_signature((parameters, result)))


@recognized_by("__call__")
class Callable(metaclass=ABCMeta):
    __slots__ = ()

    def __class_getitem__(cls, item: object) -> _CallableAlias:
        return _CallableAlias(cls, flatten_signature(item))

    @abstractmethod
    def __call__(self, *args: object, **kwargs: object) -> object:
        return False


# --- Iteration ---


@recognized_by("__iter__")
class Iterable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscriptable

    @abstractmethod
    def __iter__(self) -> Iterator:
        yield from ()


@recognized_by("__iter__", "__next__")
class Iterator(Iterable):
    __slots__ = ()

    def __iter__(self) -> Self:
        return self

    @abstractmethod
    def __next__(self) -> object:
        raise StopIteration


@recognized_by("__iter__", "__reversed__")
class Reversible(Iterable):
    __slots__ = ()

    @abstractmethod
    def __reversed__(self) -> Iterator:
        yield from ()


def _raise_thrown(
    kind: type[BaseException] | BaseException,
    value: BaseException | None,
    traceback: TracebackType | None,
) -> None:
    if value is None and traceback is None:
        raise kind
    raise (kind() if value is None else value).with_traceback(traceback)


def _close(resumable: Generator | Coroutine, noun: str) -> None:
    try:
        resumable.throw(GeneratorExit)
    except GeneratorExit, StopIteration:
        return
    raise RuntimeError(f"{noun} ignored GeneratorExit")


@recognized_by("__iter__", "__next__", "send", "throw", "close")
class Generator(Iterator):
    __slots__ = ()

    def __next__(self) -> object:
        return self.send(None)

    @abstractmethod
    def send(self, value: object) -> object:
        raise StopIteration

    @abstractmethod
    def throw(
        self,
        typ: type[BaseException] | BaseException,
        val: BaseException | None = None,
        tb: TracebackType | None = None,
    ) -> object:
        _raise_thrown(typ, val, tb)

    def close(self) -> None:
        _close(self, "generator")


@recognized_by("__await__")
class Awaitable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscriptable

    @abstractmethod
    def __await__(self) -> Generator:
        yield


@recognized_by("__await__", "send", "throw", "close")
class Coroutine(Awaitable):
    __slots__ = ()

    @abstractmethod
    def send(self, value: object) -> object:
        raise StopIteration

    @abstractmethod
    def throw(
        self,
        typ: type[BaseException] | BaseException,
        val: BaseException | None = None,
        tb: TracebackType | None = None,
    ) -> object:
        _raise_thrown(typ, val, tb)

    def close(self) -> None:
        _close(self, "coroutine")


@recognized_by("__aiter__")
class AsyncIterable(metaclass=ABCMeta):
    __slots__ = ()
    __class_getitem__ = _subscriptable

    @abstractmethod
    def __aiter__(self) -> AsyncIterator:
        return AsyncIterator()


@recognized_by("__aiter__", "__anext__")
class AsyncIterator(AsyncIterable):
    __slots__ = ()

    def __aiter__(self) -> Self:
        return self

    @abstractmethod
    async def __anext__(self) -> object:
        raise StopAsyncIteration


@recognized_by("__aiter__", "__anext__", "asend", "athrow", "aclose")
class AsyncGenerator(AsyncIterator):
    __slots__ = ()

    async def __anext__(self) -> object:
        return await self.asend(None)

    @abstractmethod
    async def asend(self, value: object) -> object:
        raise StopAsyncIteration

    @abstractmethod
    async def athrow(
        self,
        typ: type[BaseException] | BaseException,
        val: BaseException | None = None,
        tb: TracebackType | None = None,
    ) -> object:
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


def _all_in(items: Iterable, container: Container) -> bool:
    return all(item in container for item in items)


def _as_set(like: Set, other: Iterable) -> Set:
    return other if isinstance(other, Set) else like._from_iterable(other)


class Set(Collection):
    __slots__ = ()

    @classmethod
    def _from_iterable(cls, it: Iterable) -> Self:
        return cls(it)

    def _hash(self) -> int:
        return hash(frozenset(self))

    def isdisjoint(self, other: Iterable) -> bool:
        return not any(item in self for item in other)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) == len(other) and self.__le__(other)

    def __le__(self, other: Set) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) <= len(other) and _all_in(self, other)

    def __lt__(self, other: Set) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) < len(other) and self.__le__(other)

    def __ge__(self, other: Set) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) >= len(other) and _all_in(other, self)

    def __gt__(self, other: Set) -> bool:
        if not isinstance(other, Set):
            return NotImplemented
        return len(self) > len(other) and self.__ge__(other)

    def __and__(self, other: Iterable) -> Self:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in other if item in self)

    def __or__(self, other: Iterable) -> Self:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for side in (self, other) for item in side)

    def __sub__(self, other: Iterable) -> Self:
        if not isinstance(other, Iterable):
            return NotImplemented
        unwanted = _as_set(self, other)
        return self._from_iterable(item for item in self if item not in unwanted)

    def __rsub__(self, other: Iterable) -> Self:
        if not isinstance(other, Iterable):
            return NotImplemented
        return self._from_iterable(item for item in _as_set(self, other) if item not in self)

    def __xor__(self, other: Iterable) -> Self:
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
    def add(self, value: object) -> None:
        raise NotImplementedError

    @abstractmethod
    def discard(self, value: object) -> None:
        raise NotImplementedError

    def remove(self, value: object) -> None:
        if value not in self:
            raise KeyError(value)
        self.discard(value)

    def pop(self) -> object:
        for item in self:
            self.discard(item)
            return item
        raise KeyError

    def clear(self) -> None:
        _repeat_until(self.pop, KeyError)

    def __ior__(self, other: Iterable) -> Self:
        for item in other:
            self.add(item)
        return self

    def __iand__(self, other: Iterable) -> Self:
        for item in self - other:
            self.discard(item)
        return self

    def __isub__(self, other: Iterable) -> Self:
        for item in list(self) if other is self else other:
            self.discard(item)
        return self

    def __ixor__(self, other: Iterable) -> Self:
        for item in list(self) if other is self else _as_set(self, other):
            (self.discard if item in self else self.add)(item)
        return self


def _repeat_until(action: Callable[[], object], ending: type) -> None:
    try:
        while True:
            action()
    except ending:
        return


# --- Mappings ---


def _find(mapping: Mapping, key: object) -> object:
    try:
        return mapping[key]
    except KeyError:
        return MISSING


class Mapping(Collection):
    __slots__ = ()
    __reversed__ = None

    @abstractmethod
    def __getitem__(self, key: object) -> object:
        raise KeyError

    def __contains__(self, key: object) -> bool:
        return _find(self, key) is not MISSING

    def get(self, key: object, default: object = None) -> object:
        value = _find(self, key)
        return default if value is MISSING else value

    def keys(self) -> KeysView:
        return KeysView(self)

    def values(self) -> ValuesView:
        return ValuesView(self)

    def items(self) -> ItemsView:
        return ItemsView(self)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Mapping):
            return NotImplemented
        return dict(self.items()) == dict(other.items())


class MappingView(Sized):
    __slots__ = ("_mapping",)
    __class_getitem__ = _subscriptable

    def __init__(self, mapping: Mapping) -> None:
        self._mapping = mapping

    def __len__(self) -> int:
        return len(self._mapping)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self._mapping!r})"


@classmethod
def _make_plain_set(cls: type, it: Iterable) -> set:
    return set(it)


class KeysView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _make_plain_set

    def __contains__(self, key: object) -> bool:
        return key in self._mapping

    def __iter__(self) -> Iterator:
        yield from self._mapping


class ItemsView(MappingView, Set):
    __slots__ = ()
    _from_iterable = _make_plain_set

    def __contains__(self, item: tuple) -> bool:
        key, wanted = item
        value = _find(self._mapping, key)
        return value is not MISSING and (value is wanted or value == wanted)

    def __iter__(self) -> Iterator:
        return ((key, self._mapping[key]) for key in self._mapping)


class ValuesView(MappingView, Collection):
    __slots__ = ()

    def __contains__(self, value: object) -> bool:
        return value in iter(self)

    def __iter__(self) -> Iterator:
        return (self._mapping[key] for key in self._mapping)


_NO_DEFAULT = object()


class MutableMapping(Mapping):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, key: object, value: object) -> None:
        raise KeyError

    @abstractmethod
    def __delitem__(self, key: object) -> None:
        raise KeyError

    def pop(self, key: object, default: object = _NO_DEFAULT) -> object:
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

    def setdefault(self, key: object, default: object = None) -> object:
        value = _find(self, key)
        if value is MISSING:
            self[key] = value = default
        return value

    def update(self, other: Mapping | Iterable = (), /, **kwds: object) -> None:
        if hasattr(other, "keys"):
            for key in other if isinstance(other, Mapping) else other.keys():
                self[key] = other[key]
        else:
            for key, value in other:
                self[key] = value
        for key, value in kwds.items():
            self[key] = value


# --- Sequences ---


def _items_from(sequence: Sequence, index: int, stop: int | None = None) -> Iterator:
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
    def __getitem__(self, index: int | slice) -> object:
        raise IndexError

    def __iter__(self) -> Iterator:
        return _items_from(self, 0)

    def __reversed__(self) -> Iterator:
        return (self[index] for index in range(len(self) - 1, -1, -1))

    def __contains__(self, value: object) -> bool:
        return any(item is value or item == value for item in self)

    def index(self, value: object, start: int = 0, stop: int | None = None) -> int:
        if start < 0:
            start = max(start + len(self), 0)
        if stop is not None and stop < 0:
            stop += len(self)
        for index, item in enumerate(_items_from(self, start, stop), start):
            if item is value or item == value:
                return index
        raise ValueError

    def count(self, value: object) -> int:
        return len([None for item in self if item is value or item == value])


class MutableSequence(Sequence):
    __slots__ = ()

    @abstractmethod
    def __setitem__(self, index: int | slice, value: object) -> None:
        raise IndexError

    @abstractmethod
    def __delitem__(self, index: int | slice) -> None:
        raise IndexError

    @abstractmethod
    def insert(self, index: int, value: object) -> None:
        raise IndexError

    def append(self, value: object) -> None:
        self.insert(len(self), value)

    def extend(self, values: Iterable) -> None:
        for value in list(self) if values is self else values:
            self.append(value)

    def __iadd__(self, values: Iterable) -> Self:
        self.extend(values)
        return self

    def pop(self, index: int = -1) -> object:
        item = self[index]
        del self[index]
        return item

    def remove(self, value: object) -> None:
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
    Mapping: (MappingProxyType,),
    MutableMapping: (dict,),
    KeysView: (type({}.keys()),),
    ItemsView: (type({}.items()),),
    ValuesView: (type({}.values()),),
    Sequence: (tuple, str, bytes, range),
    MutableSequence: (list, bytearray, deque, array),
}.items():
    for _class in _classes:
        _abstract.register(_class)
