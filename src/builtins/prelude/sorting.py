"""Sorting with a key function, or with keys whose __lt__ is guest code."""

from _containers import borrow_items, return_items, sort_by_keys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

SHORTEST_RUN = 32


def sort(items: list, key: Callable | None, reverse: bool) -> list:
    """Sorts a list that no guest can reach, and gives it back."""
    sort_by_keys(items, items if key is None else [key(item) for item in items], reverse)
    return items


def sort_in_place(target: list, key: Callable | None, reverse: bool) -> None:
    # Guest code finds the list empty while it is being sorted.
    items = borrow_items(target)
    try:
        sort_by_keys(items, items if key is None else [key(item) for item in items], reverse)
    finally:
        return_items()
    if items:
        raise ValueError("list modified during sort")


def merge_sort(items: list, keys: list, reverse: bool) -> None:
    """The native merge sort, comparison for comparison on short lists, over positions."""
    if reverse:
        keys = keys[::-1]
    size = len(keys)
    runs = []
    start = 0
    while start < size:
        run = leading_run(keys, start)
        end = size if size - start < 2 * SHORTEST_RUN else start + SHORTEST_RUN
        for position in range(start + len(run), end):
            insert(keys, run, position)
        runs.append(run)
        start += len(run)
    while len(runs) > 1:
        merged = [merge(keys, runs[i - 1], runs[i]) for i in range(1, len(runs), 2)]
        runs = merged + runs[2 * len(merged) :]
    if reverse:
        items[:] = [items[~position] for run in runs for position in reversed(run)]
    else:
        items[:] = [items[position] for run in runs for position in run]


def leading_run(keys: list, start: int) -> list[int]:
    """The positions from `start` that are in order already, or in reverse order."""
    size = len(keys)
    end = start + 1
    while end < size and not keys[end] < keys[end - 1]:
        end += 1
    run = list(range(start, end))
    if end == size or (len(run) > 1 and keys[start] < keys[end - 1]):
        return run
    ties = [run, [end]]
    for position in range(end + 1, size):
        if keys[position] < keys[position - 1]:
            ties.append([position])
        elif keys[position - 1] < keys[position]:
            break
        else:
            ties[-1].append(position)
    run = [position for tie in reversed(ties) for position in tie]
    for position in range(start + len(run), size):
        if keys[position] < keys[run[-1]]:
            break
        run.append(position)
    return run


def insert(keys: list, run: list[int], position: int) -> None:
    key = keys[position]
    low, high = 0, len(run)
    while low < high:
        middle = (low + high) >> 1
        if key < keys[run[middle]]:
            high = middle
        else:
            low = middle + 1
    run.insert(low, position)


def merge(keys: list, left: list[int], right: list[int]) -> list[int]:
    if not keys[right[0]] < keys[left[-1]]:
        return left + right
    merged = []
    taken, size = 0, len(right)
    for position in left:
        key = keys[position]
        while taken < size and keys[right[taken]] < key:
            merged.append(right[taken])
            taken += 1
        merged.append(position)
    return merged + right[taken:]
