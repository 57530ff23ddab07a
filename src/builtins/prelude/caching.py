"""functools.lru_cache, for arguments that need a guest's __hash__ or __eq__."""

from _functools import recall, remember

from _core import MISSING

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _functools import Cache
    from collections.abc import Callable, Hashable


def recall_or_compute(
    cache: Cache, key: Hashable, function: Callable, arguments: tuple, keywords: dict
) -> object:
    result = recall(cache, key)
    if result is MISSING:
        return remember(cache, key, function(*arguments, **keywords))
    return result
