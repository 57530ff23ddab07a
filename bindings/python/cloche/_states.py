"""Requests that do not fit the state of their session. Callers know them by their builtin bases."""


class PausedError(RuntimeError):
    """A cell cannot start while another waits for a decision."""


class NotPausedError(RuntimeError):
    """There is nothing to resume."""


class NoSuchCallError(ValueError):
    """A decision names no pending call."""
