"""heapq for items whose __lt__ is guest code, and its functions that take a key."""

from heapq import heapify as heapify_natively
from heapq import heapify_max, heappop, heappop_max, heapreplace, heapreplace_max

from _containers import sort_by_keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

NOTHING = object()


def climb(heap: list, root: int, place: int, is_max: bool) -> None:
    item = heap[place]
    size = len(heap)
    while place > root:
        above = (place - 1) >> 1
        parent = heap[above]
        outranks = parent < item if is_max else item < parent
        if len(heap) != size:
            raise RuntimeError("list changed size during iteration")
        if not outranks:
            return
        heap[place] = parent
        heap[above] = item
        place = above


def settle(heap: list, root: int, is_max: bool) -> None:
    item = heap[root]
    size = len(heap)
    place = root
    while (child := 2 * place + 1) < size:
        if child + 1 < size:
            left, right = heap[child], heap[child + 1]
            if not (right < left if is_max else left < right):
                child += 1
            if len(heap) != size:
                raise RuntimeError("list changed size during iteration")
        heap[place] = heap[child]
        heap[child] = item
        place = child
    climb(heap, root, place, is_max)


def push(heap: list, item: object, is_max: bool) -> None:
    heap.append(item)
    climb(heap, 0, len(heap) - 1, is_max)


def replace(heap: list, item: object, is_max: bool) -> object:
    top = heap[0]
    heap[0] = item
    settle(heap, 0, is_max)
    return top


def pop(heap: list, is_max: bool) -> object:
    return replace(heap, heap.pop(), is_max)


def push_pop(heap: list, item: object, is_max: bool) -> object:
    if item < heap[0] if is_max else heap[0] < item:
        return replace(heap, item, is_max)
    return item


def heapify(heap: list, is_max: bool) -> None:
    for root in range(len(heap) // 2 - 1, -1, -1):
        settle(heap, root, is_max)


def best(count: int, iterable: Iterable, key: Callable | None, reverse: bool) -> list:
    """sorted(...)[:count], keeping only items that beat the last of the best so far."""
    if count <= 0:
        return []
    items, keys = [], []
    bar = NOTHING
    for item in iterable:
        rank = item if key is None else key(item)
        if bar is NOTHING or (bar < rank if reverse else rank < bar):
            items.append(item)
            keys.append(rank)
            if len(items) > 2 * count + 16:
                order = list(range(len(items)))
                sort_by_keys(order, keys, reverse)
                del order[count:]
                items = [items[position] for position in order]
                keys = [keys[position] for position in order]
                bar = keys[-1]
    sort_by_keys(items, keys, reverse)
    return items[:count]


def smallest(count: int, iterable: Iterable, key: Callable | None) -> list:
    return best(count, iterable, key, False)


def largest(count: int, iterable: Iterable, key: Callable | None) -> list:
    return best(count, iterable, key, True)


def merge(iterables: tuple, key: Callable | None, reverse: bool) -> Iterator:
    arrange, take, exchange = (
        (heapify_max, heappop_max, heapreplace_max)
        if reverse
        else (heapify_natively, heappop, heapreplace)
    )
    # Among equal keys, `turn` puts the earlier iterable first.
    heads = []
    for number, iterable in enumerate(iterables):
        rest = iter(iterable)
        if (item := next(rest, NOTHING)) is not NOTHING:
            turn = -number if reverse else number
            heads.append((item if key is None else key(item), turn, item, rest))
    arrange(heads)
    while len(heads) > 1:
        _, turn, item, rest = heads[0]
        yield item
        if (item := next(rest, NOTHING)) is NOTHING:
            take(heads)
        else:
            exchange(heads, (item if key is None else key(item), turn, item, rest))
    for _, _, item, rest in heads:
        yield item
        yield from rest
