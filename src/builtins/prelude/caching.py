"""What a function under functools.lru_cache does when its result is not at hand."""

from _functools import recall, remember

from _core import MISSING


def compute(cache, key, function, arguments):
    return remember(cache, key, function(*arguments))


def compute_with_keywords(cache, key, function, arguments, keywords):
    return remember(cache, key, function(*arguments, **keywords))


def recall_or_compute(cache, key, function, arguments, keywords):
    """For a key that needs a guest's __hash__ or __eq__."""
    result = recall(cache, key)
    if result is MISSING:
        return compute_with_keywords(cache, key, function, arguments, keywords)
    return result
