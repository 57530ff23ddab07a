"""Some environment variables."""

import os
from collections.abc import Iterable

from cloche._tools import Grant, Pause
from cloche.grants._options import strings


class Env(Grant):
    """Gives scripts `env.get` and `env.all`. To them, a variable outside `names` is not set."""

    def __init__(self, names: Iterable[str], *, name: str = "env", pause: Pause = False) -> None:
        granted = strings("names", names)
        for each in granted:
            if not each or any(letter in each for letter in "=*\0"):
                raise ValueError(f"{each!r} is not the name of an environment variable")

        def every() -> dict[str, str]:
            """The environment variables that scripts may see and that are set."""
            return {key: value for key in granted if (value := os.environ.get(key)) is not None}

        def get(name: str, default: str | None = None) -> str | None:
            return every().get(name, default)

        get.__doc__ = f"An environment variable. Scripts may see: {', '.join(granted) or 'none'}."
        super().__init__(name, {"get": get, "all": every}, pause)
