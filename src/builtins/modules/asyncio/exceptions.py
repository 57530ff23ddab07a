"""The exceptions of asyncio."""

__all__ = ["BrokenBarrierError", "CancelledError", "InvalidStateError", "TimeoutError"]

TimeoutError = TimeoutError  # noqa: PLW0127


class CancelledError(BaseException):
    """A task or future was cancelled."""


class InvalidStateError(Exception):
    """A future was asked for something that its state does not allow."""


class BrokenBarrierError(RuntimeError):
    """A barrier was reset or aborted."""
