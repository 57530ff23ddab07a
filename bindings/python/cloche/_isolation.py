"""Finds the worker program, and sets up its pool. Imported by the first isolated session."""

import os

from cloche import _native

WORKER = os.path.join(os.path.dirname(os.path.abspath(_native.__file__)), "cloche-worker")


def set_up(program: str = WORKER) -> None:
    """Also ends the workers that are idle."""
    most_idle = os.environ.get("CLOCHE_IDLE_WORKERS") or "8"
    if not most_idle.isdecimal():
        raise ValueError(f"CLOCHE_IDLE_WORKERS must be a whole number, not {most_idle!r}")
    _native.set_up_isolation(os.fsencode(program), min(int(most_idle), 1 << 20))


set_up()
IsolatedSandbox = _native.IsolatedSandbox
