"""bisect for a key function, any sequence, or items whose __lt__ is guest code."""


def search(items: list, item: object, low: int, high: int | None, key: object, left: bool) -> int:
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


def search_left(items: list, item: object, low: int, high: int | None, key: object) -> int:
    return search(items, item, low, high, key, True)


def search_right(items: list, item: object, low: int, high: int | None, key: object) -> int:
    return search(items, item, low, high, key, False)


def insert_left(items: list, item: object, low: int, high: int | None, key: object) -> None:
    items.insert(search(items, item if key is None else key(item), low, high, key, True), item)


def insert_right(items: list, item: object, low: int, high: int | None, key: object) -> None:
    items.insert(search(items, item if key is None else key(item), low, high, key, False), item)
