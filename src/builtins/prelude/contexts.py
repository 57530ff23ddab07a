"""Where the current `contextvars.Context` is kept: on the running task, or else on the sandbox.

So switching tasks costs nothing, and a `_context` stays None until a script uses the module
or `decimal`, whose context.cpp reads the same attributes.
"""

from _core import state
from _host import cell_state


class Outside:
    """Stands in for a task while none is running."""

    _context = None


def holder() -> object:
    """The object whose `_context` is the current one."""
    loop = cell_state().get("loop")
    return holder_for(None if loop is None else loop._current)


def holder_for(task: object) -> object:
    """A cell's own task has the sandbox's context, so that what it sets outlasts the cell."""
    own = state(Outside)
    if not own:
        own["outside"] = Outside()
    return own["outside"] if task is None or task is task._loop._cell_task else task


def switch(owner: object, context: object) -> object:
    """Gives `owner` another context, and returns the one that it had."""
    cell_state()["decimal"] = None
    outer, owner._context = owner._context, context
    return outer


def inherited() -> object:
    """The context that a new task starts with, or None for an empty one."""
    context = holder()._context if state(Outside) else None
    return None if context is None else context.copy()
