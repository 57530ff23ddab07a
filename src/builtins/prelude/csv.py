"""The part of writing CSV that runs guest code."""

from _csv import format_record

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _csv import Dialect
    from collections.abc import Iterable


def format_any_record(dialect: Dialect, values: Iterable, _texts: None) -> str:
    values = tuple(values)
    texts = [value if value is None or isinstance(value, str) else str(value) for value in values]
    return format_record(dialect, values, tuple(texts))
