"""What the host is told about the exception that ended a cell."""

from _prelude.hints import hint_for
from _prelude.tracebacks import extract, format_exception, message_of


def place_of(error: BaseException) -> tuple[int | None, str]:
    for _, line, _, text in extract(error.__traceback__, -1):
        return line, text
    if isinstance(error, SyntaxError) and isinstance(error.text, str):
        return error.lineno, error.text.strip()
    return None, ""


def report(error: BaseException) -> tuple[int | None, str, str, str, str, str]:
    """The line, type, message, source line, traceback and hint."""
    message = message_of(error)
    line, text = place_of(error)
    traceback = "".join(format_exception(error, message=message))
    try:
        hint = hint_for(error, message)
    except Exception:  # noqa: BLE001 - from a guest's __dir__ or __repr__
        hint = ""
    return line, type(error).__name__, message, text, traceback, hint
