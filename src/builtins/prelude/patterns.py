"""Patterns whose subject runs guest code. Each gives the parts for the subpatterns, or None."""

from _prelude.dicts import method_of
from _syntax import pattern_attributes


def _is_sequence(subject: object) -> bool:
    if isinstance(subject, (list, tuple, range)):
        return True
    if isinstance(subject, (str, bytes, bytearray, dict)):
        return False
    from collections.abc import Sequence

    return isinstance(subject, Sequence)


def _is_mapping(subject: object) -> bool:
    if isinstance(subject, dict):
        return True
    from collections.abc import Mapping

    return isinstance(subject, Mapping)


def match_sequence(subject: list, count: int, star: int, keeps_rest: bool) -> list | None:
    if not _is_sequence(subject):
        return None
    size = len(subject)
    if star < 0:
        return subject if size == count else None
    if size < count - 1:
        return None
    if keeps_rest:
        first = list(subject)
        end = len(first) - (count - star - 1)
        return [*first[:star], first[star:end], *first[end:]]
    before = [subject[index] for index in range(star)]
    after = [subject[index] for index in range(size - (count - star - 1), size)]
    return [*before, None, *after]


def match_mapping(subject: dict, keys: tuple, keeps_rest: bool) -> list | None:
    if not _is_mapping(subject) or len(subject) < len(keys):
        return None
    absent = object()
    get = method_of(subject, "get")
    found = {}
    for key in keys:
        if key in found:
            raise ValueError(f"mapping pattern checks duplicate key ({key!r})")
        found[key] = get(key, absent)
        if found[key] is absent:
            return None
    parts = list(found.values())
    if keeps_rest:
        parts.append({key: value for key, value in {**subject}.items() if key not in found})
    return parts


def match_class(subject: object, cls: type, positional: int, keywords: tuple) -> list | None:
    if not isinstance(subject, cls):
        return None
    parts = []
    for name in pattern_attributes(cls, positional, keywords):
        try:
            parts.append(subject if name is None else getattr(subject, name))
        except AttributeError:
            return None
    return parts
