# ruff: noqa: I001
from __future__ import annotations
from typing import NamedTuple, get_type_hints


class Row(NamedTuple):
    cells: list[int]


def size(row: Row, unit: int | None = None) -> int: ...


print(size.__annotations__, get_type_hints(size), Row([1]), get_type_hints(Row))
print(annotations)
