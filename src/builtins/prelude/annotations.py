"""Annotations, from the form in which the compiler leaves them.

Under `from __future__ import annotations`, a function has a tuple of names and source texts in
turn, and a class has a plain `__annotations__` that needs none of this. Otherwise the form is a
function, which evaluates the annotation of a given index and gives that tuple for None. A class
body that may skip some leaves a list of that and the indices that it reached.
"""


def _read(opaque: object) -> tuple:
    """The function, if there is one, and each annotation's index, name and text."""
    reached = None
    if type(opaque) is list:
        opaque, reached = opaque
    function, texts = (None, opaque) if type(opaque) is tuple else (opaque, opaque(None))
    indices = range(len(texts) // 2) if reached is None else sorted(reached)
    return function, [(index, texts[2 * index], texts[2 * index + 1]) for index in indices]


def sources(opaque: object) -> dict:
    """The text of each annotation, by name."""
    return {name: text for _, name, text in _read(opaque)[1]}


def evaluate(opaque: object) -> dict:
    """What `__annotations__` holds."""
    function, entries = _read(opaque)
    return {name: text if function is None else function(index) for index, name, text in entries}


def evaluate_leniently(opaque: object) -> dict:
    """The same, but with the text of any annotation that cannot be evaluated yet."""
    function, entries = _read(opaque)
    values = {}
    for index, name, text in entries:
        try:
            values[name] = text if function is None else function(index)
        except Exception:  # noqa: BLE001
            values[name] = text
    return values
