"""Loggers, and each sandbox's tree of them."""

import sys
from logging._handlers import Handler, StreamHandler
from logging._records import (
    CRITICAL,
    DEBUG,
    ERROR,
    INFO,
    NOTSET,
    WARNING,
    Filterer,
    LogRecord,
    checked_level,
    getLevelName,
)

from _core import state
from _system import caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

__name__ = "logging"


def _at_level(name: str, level: int) -> Callable:
    def method(self: _Levelled, msg: object, *args: object, **kwargs: object) -> None:
        self._log_at_level(level, msg, args, kwargs)

    method.__name__, method.__qualname__ = name, f"Logger.{name}"
    return method


class _Levelled:
    """The methods named after levels."""

    debug = _at_level("debug", DEBUG)
    info = _at_level("info", INFO)
    warning = _at_level("warning", WARNING)
    error = _at_level("error", ERROR)
    critical = _at_level("critical", CRITICAL)

    def exception(
        self, msg: object, *args: object, exc_info: object = True, **kwargs: object
    ) -> None:
        self.error(msg, *args, exc_info=exc_info, **kwargs)

    warn = warning
    fatal = critical

    def __repr__(self) -> str:
        return f"<{type(self).__name__} {self.name} ({getLevelName(self.getEffectiveLevel())})>"


def _exception_details(wanted: object) -> object:
    if isinstance(wanted, BaseException):
        return type(wanted), wanted, wanted.__traceback__
    return sys.exc_info() if wanted and not isinstance(wanted, tuple) else wanted


def _stack_text() -> str:
    from traceback import format_stack

    return "Stack (most recent call last):\n" + "".join(format_stack()).removesuffix("\n")


class _PerSandbox:
    """A class attribute whose value each sandbox has for itself."""

    def __init__(self, find: Callable[[], object]) -> None:
        self.find = find

    def __get__(self, instance: object, owner: type | None = None) -> object:
        return self.find()


class Logger(_Levelled, Filterer):
    root = _PerSandbox(lambda: tree().root)
    manager = _PerSandbox(lambda: tree())

    def __init__(self, name: str, level: int | str = NOTSET) -> None:
        super().__init__()
        self.name = name
        self.level = checked_level(level)
        self.parent = None
        self.propagate = True
        self.handlers = []
        self.disabled = False

    def __reduce__(self) -> tuple:
        return getLogger, (self.name,)

    def setLevel(self, level: int | str) -> None:
        self.level = checked_level(level)

    def getEffectiveLevel(self) -> int:
        logger = self
        while not logger.level and logger.parent is not None:
            logger = logger.parent
        return logger.level

    def isEnabledFor(self, level: int) -> bool:
        return not self.disabled and tree().disable < level >= self.getEffectiveLevel()

    def getChild(self, suffix: str) -> Logger:
        return getLogger(suffix if self is self.root else f"{self.name}.{suffix}")

    def getChildren(self) -> set[Logger]:
        prefix = "" if self is self.root else self.name
        return {each for name, each in tree().loggerDict.items() if _above(name) == prefix}

    def addHandler(self, hdlr: Handler) -> None:
        if hdlr not in self.handlers:
            self.handlers.append(hdlr)

    def removeHandler(self, hdlr: Handler) -> None:
        self.handlers = [each for each in self.handlers if each is not hdlr]

    def _reached_handlers(self) -> list[Handler]:
        handlers, logger = [], self
        while logger is not None:
            handlers += logger.handlers
            logger = logger.parent if logger.propagate else None
        return handlers

    def hasHandlers(self) -> bool:
        return bool(self._reached_handlers())

    def log(self, level: int, msg: object, *args: object, **kwargs: object) -> None:
        if not isinstance(level, int):
            raise TypeError("level must be an integer")
        self._log_at_level(level, msg, args, kwargs)

    def _log_at_level(self, level: int, msg: object, args: tuple, kwargs: dict) -> None:
        if self.isEnabledFor(level):
            self._log(level, msg, args, **kwargs)

    def _log(
        self,
        level: int,
        msg: object,
        args: tuple,
        exc_info: object = None,
        extra: Mapping | None = None,
        stack_info: bool = False,
        stacklevel: int = 1,
    ) -> None:
        frame = caller(stacklevel - 1) or caller(0)
        path, line, function, _ = frame or ("(unknown file)", 0, "(unknown function)", "")
        details = _exception_details(exc_info)
        stack = _stack_text() if stack_info else None
        self.handle(
            self.makeRecord(
                self.name, level, path, line, msg, args, details, function, extra, stack
            )
        )

    def makeRecord(
        self,
        name: str,
        level: int,
        fn: str,
        lno: int,
        msg: object,
        args: tuple,
        exc_info: tuple | None,
        func: str | None = None,
        extra: Mapping | None = None,
        sinfo: str | None = None,
    ) -> LogRecord:
        record = tree().record_factory(name, level, fn, lno, msg, args, exc_info, func, sinfo)
        for key in extra or ():
            if key in ("message", "asctime") or key in vars(record):
                raise KeyError(f"Attempt to overwrite {key!r} in LogRecord")
            setattr(record, key, extra[key])
        return record

    def handle(self, record: LogRecord) -> None:
        verdict = not self.disabled and self.filter(record)
        if verdict:
            self.callHandlers(verdict if isinstance(verdict, LogRecord) else record)

    def callHandlers(self, record: LogRecord) -> None:
        handlers = self._reached_handlers()
        if not handlers and record.levelno >= WARNING:
            handlers = [StreamHandler()]
        for handler in handlers:
            if record.levelno >= handler.level:
                handler.handle(record)


class RootLogger(Logger):
    def __init__(self, level: int | str) -> None:
        super().__init__("root", level)


class LoggerAdapter(_Levelled):
    """Adds context to the records of a logger."""

    def __init__(
        self, logger: Logger, extra: dict | None = None, merge_extra: bool = False
    ) -> None:
        self.logger = logger
        self.extra = extra
        self.merge_extra = merge_extra

    def __getattr__(self, name: str) -> object:
        if name in ("name", "setLevel", "getEffectiveLevel", "isEnabledFor", "hasHandlers"):
            return getattr(self.logger, name)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")

    def process(self, msg: object, kwargs: dict) -> tuple:
        given = kwargs.get("extra") if self.merge_extra else None
        kwargs["extra"] = {**(self.extra or {}), **given} if given else self.extra
        return msg, kwargs

    def log(self, level: int, msg: object, *args: object, **kwargs: object) -> None:
        if self.isEnabledFor(level):
            msg, kwargs = self.process(msg, kwargs)
            self.logger.log(level, msg, *args, **kwargs)

    def _log_at_level(self, level: int, msg: object, args: tuple, kwargs: dict) -> None:
        self.log(level, msg, *args, **kwargs)


def _above(name: str) -> str:
    return name.rpartition(".")[0]


class _Tree:
    def __init__(self) -> None:
        self.root = RootLogger(WARNING)
        self.loggerDict = {}
        self.below = {}  # the loggers under each name that has none of its own
        self.logger_class = Logger
        self.record_factory = LogRecord
        self.disable = NOTSET

    def add(self, name: str) -> Logger:
        loggers = self.loggerDict
        logger = self.logger_class(name)
        logger.parent = self.root
        above = _above(name)
        while above and above not in loggers:
            self.below.setdefault(above, []).append(logger)
            above = _above(above)
        if above:
            logger.parent = loggers[above]
        # Nothing is dropped before the logger is listed, so a call after a stop can start again.
        for other in self.below.get(name, ()):
            if not other.parent.name.startswith(f"{name}."):
                other.parent = logger
        loggers[name] = logger
        self.below.pop(name, None)
        return logger


def tree() -> _Tree:
    own = state(_Tree)
    return own.get("tree") or own.setdefault("tree", _Tree())


def getLogger(name: str | None = None) -> Logger:
    if not name or name == "root":
        return tree().root
    if not isinstance(name, str):
        raise TypeError("A logger name must be a string")
    return tree().loggerDict.get(name) or tree().add(name)


def getLoggerClass() -> type:
    return tree().logger_class


def setLoggerClass(klass: type) -> None:
    if not issubclass(klass, Logger):
        raise TypeError(f"logger not derived from logging.Logger: {klass.__name__}")
    tree().logger_class = klass


def getLogRecordFactory() -> object:
    return tree().record_factory


def setLogRecordFactory(factory: object) -> None:
    tree().record_factory = factory


def disable(level: int = CRITICAL) -> None:
    tree().disable = checked_level(level)
