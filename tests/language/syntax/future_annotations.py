"""A docstring may come first."""

from __future__ import annotations


def function(a: Missing, b: dict[str, list[int]] | None = None, *c: "Quoted") -> None:
    pass


class Record:
    name: str
    values: tuple[int, ...] = ()
    spaced: dict[ str,int ]|None
    folded: Callable[
        [int],  # a comment
        str,
    ]


print(function.__annotations__, Record.__annotations__)

# ruff: noqa: F821
