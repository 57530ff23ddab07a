"""Logging to streams."""

from logging._handlers import Handler, NullHandler, StreamHandler
from logging._loggers import (
    Logger,
    LoggerAdapter,
    RootLogger,
    disable,
    getLogger,
    getLoggerClass,
    getLogRecordFactory,
    setLoggerClass,
    setLogRecordFactory,
)
from logging._records import (
    BASIC_FORMAT,
    CRITICAL,
    DEBUG,
    ERROR,
    INFO,
    NOTSET,
    WARNING,
    Filter,
    Filterer,
    Formatter,
    LogRecord,
    addLevelName,
    checked_style,
    getLevelName,
    getLevelNamesMapping,
    makeLogRecord,
)

from _core import hint, no_attribute, state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable
    from typing import TextIO

__all__ = [
    "BASIC_FORMAT",
    "CRITICAL",
    "DEBUG",
    "ERROR",
    "FATAL",
    "INFO",
    "NOTSET",
    "WARN",
    "WARNING",
    "Filter",
    "Filterer",
    "Formatter",
    "Handler",
    "LogRecord",
    "Logger",
    "LoggerAdapter",
    "NullHandler",
    "RootLogger",
    "StreamHandler",
    "addLevelName",
    "basicConfig",
    "captureWarnings",
    "critical",
    "debug",
    "disable",
    "error",
    "exception",
    "fatal",
    "getLevelName",
    "getLevelNamesMapping",
    "getLogRecordFactory",
    "getLogger",
    "getLoggerClass",
    "info",
    "log",
    "makeLogRecord",
    "setLogRecordFactory",
    "setLoggerClass",
    "shutdown",
    "warn",
    "warning",
]

FATAL = CRITICAL
WARN = WARNING
_NO_FILES = "There are no files here. Log to sys.stderr, sys.stdout or an io.StringIO."


def __getattr__(name: str) -> object:
    if name == "root":
        return getLogger()
    error = no_attribute("logging", name)
    raise hint(error, _NO_FILES) if name in ("FileHandler", "handlers") else error


def basicConfig(
    *,
    format: str | None = None,
    datefmt: str | None = None,
    style: str = "%",
    level: int | str | None = None,
    stream: TextIO | None = None,
    handlers: Iterable[Handler] | None = None,
    force: bool = False,
    filename: str | None = None,
    filemode: str = "a",
    encoding: str | None = None,
    errors: str | None = None,
    **unknown: object,
) -> None:
    """Gives the root logger a handler, unless it has one."""
    root = getLogger()
    if force:
        for handler in root.handlers:
            root.removeHandler(handler)
            handler.close()
    if root.handlers:
        return
    if handlers is not None and (stream is not None or filename):
        raise ValueError("'stream' or 'filename' should not be specified together with 'handlers'")
    if filename:
        raise hint(OSError(f"cannot open {filename!r}"), _NO_FILES)
    formatter = Formatter(format or checked_style(style)[1], datefmt, style)
    for handler in [StreamHandler(stream)] if handlers is None else handlers:
        if handler.formatter is None:
            handler.setFormatter(formatter)
        root.addHandler(handler)
    if level is not None:
        root.setLevel(level)
    if unknown:
        raise ValueError(f"Unrecognised argument(s): {', '.join(unknown)}")


def _on_root(method: str) -> Callable:
    def function(*args: object, **kwargs: object) -> None:
        root = getLogger()
        if not root.handlers:
            basicConfig()
        getattr(root, method)(*args, **kwargs)

    function.__name__ = function.__qualname__ = method
    return function


debug = _on_root("debug")
info = _on_root("info")
warning = warn = _on_root("warning")
error = _on_root("error")
exception = _on_root("exception")
critical = fatal = _on_root("critical")
log = _on_root("log")


def _log_warning(
    message: object,
    category: type,
    filename: str,
    lineno: int,
    file: object = None,
    line: str | None = None,
) -> None:
    import warnings

    logger = getLogger("py.warnings")
    if not logger.handlers:
        logger.addHandler(NullHandler())
    logger.warning(warnings.formatwarning(message, category, filename, lineno, line))


def captureWarnings(capture: bool) -> None:
    """Sends warnings to the logger `py.warnings`, or stops doing so."""
    import warnings

    own = state(captureWarnings)
    if capture and not own:
        own["displaced"], warnings.showwarning = warnings.showwarning, _log_warning
    elif own and not capture:
        warnings.showwarning = own["displaced"]
        own.clear()


def shutdown() -> None:
    for handler in getLogger().handlers:
        handler.flush()
        handler.close()
