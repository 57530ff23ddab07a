import collections.abc
import collections.abc as short
import math as m, json
from math import (
    ceil as up,
    floor,
)
from string import *

print(collections.abc is short, m.floor is floor, up(1.5), digits, json.__name__)
for source in ("from . import x", "import missing_module"):
    try:
        exec(source)
    except ImportError as error:
        print(type(error).__name__, error)

# ruff: noqa: I001
