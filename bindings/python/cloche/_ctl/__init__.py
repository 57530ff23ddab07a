"""The `clochectl` command. It imports each part only when it needs it, so as to start quickly."""

from cloche._ctl.main import main

__all__ = ["main"]
