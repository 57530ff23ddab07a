"""bisect for a key function, any sequence, or items whose __lt__ is guest code."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


def search(
    items: list, item: object, low: int, high: int | None, key: Callable | None, left: bool
) -> int:
    if high is None or high == -1:
        high = len(items)
    while low < high:
        middle = (low + high) >> 1
        probe = items[middle] if key is None else key(items[middle])
        if probe < item if left else not item < probe:
            low = middle + 1
        else:
            high = middle
    return low


def search_left(items: list, item: object, low: int, high: int | None, key: Callable | None) -> int:
    return search(items, item, low, high, key, True)


def search_right(
    items: list, item: object, low: int, high: int | None, key: Callable | None
) -> int:
    return search(items, item, low, high, key, False)


def insert_left(
    items: list, item: object, low: int, high: int | None, key: Callable | None
) -> None:
    items.insert(search(items, item if key is None else key(item), low, high, key, True), item)


def insert_right(
    items: list, item: object, low: int, high: int | None, key: Callable | None
) -> None:
    items.insert(search(items, item if key is None else key(item), low, high, key, False), item)
