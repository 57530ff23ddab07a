"""What a function under functools.lru_cache does when its result is not at hand."""

from _functools import recall, remember

from _core import MISSING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _functools import Cache
    from collections.abc import Callable, Hashable


def compute(cache: Cache, key: Hashable, function: Callable, arguments: tuple) -> object:
    return remember(cache, key, function(*arguments))


def compute_with_keywords(
    cache: Cache, key: Hashable, function: Callable, arguments: tuple, keywords: dict
) -> object:
    return remember(cache, key, function(*arguments, **keywords))


def recall_or_compute(
    cache: Cache, key: Hashable, function: Callable, arguments: tuple, keywords: dict
) -> object:
    """For a key that needs a guest's __hash__ or __eq__."""
    result = recall(cache, key)
    if result is MISSING:
        return compute_with_keywords(cache, key, function, arguments, keywords)
    return result
