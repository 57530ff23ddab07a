"""Annotations, from the form in which the compiler leaves them.

Under `from __future__ import annotations` that is a tuple of names and source texts in turn.
Otherwise it is a function, which evaluates the annotation of a given index and gives that tuple
for None.
"""


def _as_printed(text: str) -> str:
    return text if "'" in text or "\\" in text else text.replace('"', "'")


def _entries(opaque: object) -> list:
    texts = opaque if type(opaque) is tuple else opaque(None)
    return [(texts[at], _as_printed(texts[at + 1])) for at in range(0, len(texts), 2)]


def sources(opaque: object) -> dict:
    """The text of each annotation, by name."""
    return dict(_entries(opaque))


def evaluate(opaque: object) -> dict:
    """What `__annotations__` holds."""
    if type(opaque) is tuple:
        return sources(opaque)
    return {name: opaque(index) for index, name in enumerate(opaque(None)[::2])}


def evaluate_leniently(opaque: object) -> dict:
    """The same, but with the text of any annotation that cannot be evaluated yet."""
    if type(opaque) is tuple:
        return sources(opaque)
    values = {}
    for index, (name, text) in enumerate(_entries(opaque)):
        try:
            values[name] = opaque(index)
        except Exception:  # noqa: BLE001
            values[name] = text
    return values
