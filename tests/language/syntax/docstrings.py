"""The module."""


def indented():
    """First.

    Second.
        Deeper.
    """


class Tabbed:
    """  a\tb
	c"""


def formatted():
    f"not a docstring {1}"


print(__doc__, repr(indented.__doc__), repr(Tabbed.__doc__), formatted.__doc__)

# ruff: noqa: B021
