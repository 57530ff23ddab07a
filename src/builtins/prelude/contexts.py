"""Where the current `contextvars.Context` is kept: on the running task, or else on the sandbox.

So switching tasks costs nothing, and a `_context` stays None until a script uses the module.
"""

from _core import state
from _host import cell_state


class Outside:
    """Stands in for a task while none is running."""

    _context = None


def holder() -> object:
    """The object whose `_context` is the current one."""
    own = state(Outside)
    if not own:
        own["outside"] = Outside()
    loop = cell_state().get("loop")
    return own["outside"] if loop is None or loop._current is None else loop._current


def inherited() -> object:
    """The context that a new task starts with, or None for an empty one."""
    context = holder()._context if state(Outside) else None
    return None if context is None else context.copy()
