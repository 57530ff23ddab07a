"""Containers beyond list, tuple, dict and set."""

import _collections
from _collections import count_items, defaultdict, deque

from _containers import sort_by_keys
from _core import MISSING, enter_repr, leave_repr, no_attribute, unwrap
from _prelude.dicts import method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping

__all__ = [
    "ChainMap",
    "Counter",
    "OrderedDict",
    "UserDict",
    "UserList",
    "UserString",
    "defaultdict",
    "deque",
    "namedtuple",
]


def __getattr__(name: str) -> object:
    """The names that depend on collections.abc, which most scripts never need."""
    if name == "abc":
        import collections.abc as abstract

        return abstract
    if name in __all__:
        import collections._wrappers as wrappers

        return getattr(wrappers, name)
    raise no_attribute("collections", name)


def namedtuple(
    typename: str,
    field_names: str | Iterable[str],
    *,
    rename: bool = False,
    defaults: Iterable | None = None,
    module: str | None = None,
) -> type:
    """A subclass of tuple whose items have names."""
    from collections._records import make_record_type

    return make_record_type(typename, field_names, rename, defaults, module or "__main__")


def _is_mapping(value: object) -> bool:
    if isinstance(value, dict):
        return True
    if not hasattr(value, "items"):
        return False
    from collections.abc import Mapping

    return isinstance(value, Mapping)


class OrderedDict(dict):
    """A dict whose order can be changed, and counts when two are compared."""

    __iter__ = _collections.__iter__
    __reversed__ = _collections.__reversed__
    keys = _collections.keys
    values = _collections.values
    items = _collections.items
    popitem = _collections.popitem
    move_to_end = _collections.move_to_end

    def update(self, other: Mapping | Iterable = (), /, **keywords: object) -> None:
        if hasattr(other, "keys") and type(other) is not dict:
            other = [(key, other[key]) for key in method_of(other, "keys")()]
        if type(self).__setitem__ is dict.__setitem__:
            dict.update(self, other, **keywords)
            return
        for source in (other, keywords):
            for key, value in source.items() if type(source) is dict else source:
                self[key] = value

    __init__ = update

    @classmethod
    def fromkeys(cls, iterable: Iterable, value: object = None) -> OrderedDict:
        return super().fromkeys(iterable, value)

    def setdefault(self, key: object, default: object = None) -> object:
        if key in self:
            return self[key]
        self[key] = default
        return default

    def pop(self, key: object, default: object = MISSING) -> object:
        return dict.pop(self, key, default)

    def copy(self) -> OrderedDict:
        return type(self)(self)

    def __eq__(self, other: object) -> bool:
        same = dict.__eq__(self, other)
        if same is True and isinstance(other, OrderedDict):
            return list(self) == list(other)
        return same

    def __ne__(self, other: object) -> bool:
        same = OrderedDict.__eq__(self, other)
        return same if same is NotImplemented else not same

    def __or__(self, other: dict) -> OrderedDict:
        if not isinstance(other, dict):
            return NotImplemented
        return OrderedDict.__ior__(type(self)(self), other)

    def __ror__(self, other: dict) -> OrderedDict:
        if not isinstance(other, dict):
            return NotImplemented
        return OrderedDict.__ior__(type(self)(other), self)

    def __ior__(self, other: Mapping | Iterable) -> OrderedDict:  # noqa: PYI034
        OrderedDict.update(self, other)
        return self

    def __repr__(self) -> str:
        if not enter_repr(self):
            return "..."
        try:
            return f"{type(self).__name__}({unwrap(self).copy() or ''})"
        finally:
            leave_repr(self)

    def __reduce__(self) -> tuple:
        return type(self), (), self.__getstate__(), None, iter(self.items())


def _from_positive(pairs: list[tuple]) -> Counter:
    result = Counter()
    dict.update(result, [pair for pair in pairs if pair[1] > 0])
    return result


def _drop_nonpositive(counter: Counter) -> Counter:
    for key in [key for key, count in counter.items() if not count > 0]:
        del counter[key]
    return counter


def _side_by_side(left: Counter, right: Counter) -> Iterator[tuple]:
    """Each key of either counter, with its count in both."""
    for key, count in left.items():
        yield key, count, right[key]
    for key, count in right.items():
        if key not in left:
            yield key, 0, count


class Counter(dict):
    """A multiset: a dict from items to how often they occur."""

    __missing__ = _collections.__missing__

    def __init__(self, iterable: Iterable | None = None, /, **counts: int) -> None:
        self.update(iterable, **counts)

    def update(self, iterable: Iterable | None = None, /, **counts: int) -> None:
        if iterable is not None:
            if not _is_mapping(iterable):
                count_items(self, iterable)
            elif not self:
                dict.update(self, iterable)
            else:
                for key, count in method_of(iterable, "items")():
                    self[key] = count + self.get(key, 0)
        if counts:
            self.update(counts)

    def subtract(self, iterable: Iterable | None = None, /, **counts: int) -> None:
        if _is_mapping(iterable):
            for key, count in method_of(iterable, "items")():
                self[key] = self.get(key, 0) - count
        elif iterable is not None:
            for key in iterable:
                self[key] = self.get(key, 0) - 1
        if counts:
            self.subtract(counts)

    def total(self) -> int:
        return sum(self.values())

    def most_common(self, n: int | None = None) -> list[tuple]:
        ranked = list(self.items())
        sort_by_keys(ranked, list(self.values()), True)
        return ranked if n is None else ranked[: max(n, 0)]

    def elements(self) -> Iterator:
        from itertools import chain, repeat, starmap

        return chain.from_iterable(starmap(repeat, self.items()))

    @classmethod
    def fromkeys(cls, iterable: Iterable, v: object = None) -> Counter:
        raise NotImplementedError(
            "Counter.fromkeys() is undefined.  Use Counter(iterable) instead."
        )

    def copy(self) -> Counter:
        return type(self)(self)

    def __reduce__(self) -> tuple:
        return type(self), (dict(self),)

    def __delitem__(self, key: object) -> None:
        dict.pop(self, key, None)

    def __repr__(self) -> str:
        try:
            counts = dict(self.most_common())
        except TypeError:
            counts = dict(self)
        return f"{type(self).__name__}({counts or ''})"

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Counter):
            return NotImplemented
        if dict.__eq__(self, other):
            return True
        return all(mine == theirs for _, mine, theirs in _side_by_side(self, other))

    def __ne__(self, other: object) -> bool:
        return not self == other if isinstance(other, Counter) else NotImplemented

    def __le__(self, other: Counter) -> bool:
        if not isinstance(other, Counter):
            return NotImplemented
        return all(mine <= theirs for _, mine, theirs in _side_by_side(self, other))

    def __ge__(self, other: Counter) -> bool:
        return Counter.__le__(other, self) if isinstance(other, Counter) else NotImplemented

    def __lt__(self, other: Counter) -> bool:
        return self <= other and self != other if isinstance(other, Counter) else NotImplemented

    def __gt__(self, other: Counter) -> bool:
        return self >= other and self != other if isinstance(other, Counter) else NotImplemented

    def __add__(self, other: Counter) -> Counter:
        if not isinstance(other, Counter):
            return NotImplemented
        return _from_positive([(key, a + b) for key, a, b in _side_by_side(self, other)])

    def __sub__(self, other: Counter) -> Counter:
        if not isinstance(other, Counter):
            return NotImplemented
        return _from_positive([(key, a - b) for key, a, b in _side_by_side(self, other)])

    def __or__(self, other: Counter) -> Counter:
        if not isinstance(other, Counter):
            return NotImplemented
        return _from_positive([(key, max(a, b)) for key, a, b in _side_by_side(self, other)])

    def __and__(self, other: Counter) -> Counter:
        if not isinstance(other, Counter):
            return NotImplemented
        return _from_positive([(key, min(other[key], count)) for key, count in self.items()])

    def __pos__(self) -> Counter:
        return _from_positive(self.items())

    def __neg__(self) -> Counter:
        return _from_positive([(key, -count) for key, count in self.items()])

    def __iadd__(self, other: Counter) -> Counter:  # noqa: PYI034
        for key, count in other.items():
            self[key] += count
        return _drop_nonpositive(self)

    def __isub__(self, other: Counter) -> Counter:  # noqa: PYI034
        for key, count in other.items():
            self[key] -= count
        return _drop_nonpositive(self)

    def __ior__(self, other: Counter) -> Counter:  # noqa: PYI034
        for key, count in other.items():
            self[key] = max(self[key], count)
        return _drop_nonpositive(self)

    def __iand__(self, other: Counter) -> Counter:  # noqa: PYI034
        for key, count in self.items():
            self[key] = min(count, other[key])
        return _drop_nonpositive(self)
