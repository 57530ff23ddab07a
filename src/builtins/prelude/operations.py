"""The parts of instructions and protocols that must run guest code."""

from _core import MISSING, adapt, bind, not_exported, special_method

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Generator, Iterable, Iterator, Mapping, Sequence
    from types import ModuleType

# --- Calls ---


def call_descriptor(method: object, self: object, /, *args: object, **kwargs: object) -> object:
    return bind(method, self, type(self))(*args, **kwargs)


def call_spread(callee: Callable, iterable: Iterable, keywords: dict | None) -> object:
    arguments = [item for item in iterable]
    return callee(*arguments) if keywords is None else callee(*arguments, **keywords)


# --- Attributes and names ---


def get_or(owner: object, name: str, fallback: object) -> object:
    try:
        return getattr(owner, name)
    except AttributeError:
        return fallback


def get_with_fallback(owner: object, name: str) -> object:
    try:
        return special_method(owner, "__getattribute__")(name)
    except AttributeError:
        pass
    return special_method(owner, "__getattr__")(name)


def find_name(namespace: Mapping, name: str) -> object:
    try:
        return namespace[name]
    except KeyError:
        return MISSING


def import_late(module: ModuleType, name: str) -> object:
    try:
        return getattr(module, name)
    except AttributeError:
        pass
    return not_exported(module, name)


def import_all(module: ModuleType, names: list[str]) -> dict:
    return {name: getattr(module, name) for name in names}


# --- Containers ---


def subscript_class(cls: type, item: object) -> object:
    return cls.__class_getitem__(item)


def search(iterable: Iterable, wanted: object) -> bool:
    for item in iterable:
        if item is wanted or item == wanted:
            return True
    return False


def build_set(*items: object) -> set:
    return {item for item in items}


def build_dict(*pairs: object) -> dict:
    return {pairs[at]: pairs[at + 1] for at in range(0, len(pairs), 2)}


def take(iterable: Iterable, count: int) -> list:
    """The items to unpack into `count` targets. The caller complains of too few."""
    items = []
    for item in iterable:
        if len(items) == count:
            raise ValueError(f"too many values to unpack (expected {count})")
        items.append(item)
    return items


# --- Iteration ---


def next_or(iterator: Iterator, fallback: object) -> object:
    try:
        return next(iterator)
    except StopIteration:
        return fallback


def pull(iterator: Iterator) -> Iterator:
    """An adapter, so StopIteration ends it."""
    while True:
        yield next(iterator)


def _items_by_index(sequence: Sequence, position: int) -> Iterator:
    while True:
        try:
            item = sequence[position]
        except IndexError:
            return
        position += 1
        yield item


def by_index(sequence: Sequence) -> Iterator:
    items = _items_by_index(sequence, 0)
    return adapt(items, type(items))


def _forward(iterator: Iterator) -> Generator:
    """Passes what is sent or thrown on to an iterator that is no generator."""
    step, argument = next, iterator
    while True:
        try:
            item = step(argument)
        except StopIteration as end:
            return end.value
        try:
            sent = yield item
        except GeneratorExit:
            if hasattr(iterator, "close"):
                iterator.close()
            raise
        except BaseException as error:
            if hasattr(iterator, "throw"):
                step, argument = iterator.throw, error
            elif isinstance(error, StopIteration):
                return error.value
            else:
                raise
        else:
            step, argument = (next, iterator) if sent is None else (iterator.send, sent)


def delegate(iterable: Iterable) -> Generator:
    return _forward(iter(iterable))


# --- Raising ---


def _instantiate(exception: object) -> object:
    if not (isinstance(exception, type) and issubclass(exception, BaseException)):
        return exception
    made = exception()
    if not isinstance(made, BaseException):
        raise TypeError(
            f"calling {exception!r} should have returned an instance of BaseException, "
            f"not {type(made).__name__}"
        )
    return made


def raise_class(exception: type) -> None:
    raise _instantiate(exception)


def raise_from(exception: object, cause: object) -> None:
    raise _instantiate(exception) from _instantiate(cause)
