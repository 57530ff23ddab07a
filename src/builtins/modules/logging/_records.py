"""Levels, records, and the filters and formatters that read records."""

from _core import state
from _host import now

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Mapping

__name__ = "logging"

NOTSET, DEBUG, INFO, WARNING, ERROR, CRITICAL = range(0, 60, 10)
BASIC_FORMAT = "%(levelname)s:%(name)s:%(message)s"

_STANDARD_LEVELS = {
    "CRITICAL": CRITICAL,
    "FATAL": CRITICAL,
    "ERROR": ERROR,
    "WARN": WARNING,
    "WARNING": WARNING,
    "INFO": INFO,
    "DEBUG": DEBUG,
    "NOTSET": NOTSET,
}
_STANDARD_NAMES = {level: name for name, level in _STANDARD_LEVELS.items()} | {CRITICAL: "CRITICAL"}

# For each style: the default format, that of basicConfig(), and how a field begins.
STYLES = {
    "%": ("%(message)s", BASIC_FORMAT, ("%(",)),
    "{": ("{message}", "{levelname}:{name}:{message}", ("{",)),
    "$": ("${message}", "${levelname}:${name}:${message}", ("${", "$")),
}


def addLevelName(level: int, levelName: str) -> None:
    state(addLevelName).update({level: levelName, levelName: level})


def getLevelName(level: int | str) -> str | int:
    for table in (state(addLevelName), _STANDARD_NAMES, _STANDARD_LEVELS):
        if level in table:
            return table[level]
    return f"Level {level}"


def getLevelNamesMapping() -> dict[str, int]:
    added = state(addLevelName).items()
    return _STANDARD_LEVELS | {name: level for name, level in added if isinstance(name, str)}


def checked_level(level: int | str) -> int:
    if isinstance(level, int):
        return level
    if not isinstance(level, str):
        raise TypeError(f"Level not an integer or a valid string: {level!r}")
    number = getLevelNamesMapping().get(level)
    if number is None:
        raise ValueError(f"Unknown level: {level!r}")
    return number


def checked_style(style: str) -> tuple:
    if style not in STYLES:
        raise ValueError("Style must be one of: %,{,$")
    return STYLES[style]


class LogRecord:
    def __init__(
        self,
        name: str | None,
        level: int | None,
        pathname: str,
        lineno: int,
        msg: object,
        args: tuple | Mapping,
        exc_info: tuple | None,
        func: str | None = None,
        sinfo: str | None = None,
    ) -> None:
        moment = now()
        if args and len(args) == 1 and hasattr(args[0], "keys") and args[0]:
            args = args[0]
        self.name = name
        self.msg = msg
        self.args = args
        self.levelname = getLevelName(level)
        self.levelno = level
        self.pathname = pathname
        self.filename = pathname.rpartition("/")[2]
        self.module = self.filename.removesuffix(".py")
        self.exc_info = exc_info
        self.exc_text = None
        self.stack_info = sinfo
        self.lineno = lineno
        self.funcName = func
        self.created = moment / 1e9
        self.msecs = float(moment // 1_000_000 % 1000)
        self.relativeCreated = (moment - state(LogRecord).setdefault("start", moment)) / 1e6
        self.thread = 1
        self.threadName = "MainThread"
        self.processName = "MainProcess"
        self.process = 1
        self.taskName = None

    def __repr__(self) -> str:
        return f'<LogRecord: {self.name}, {self.levelno}, {self.pathname}, {self.lineno}, "{self.msg}">'

    def getMessage(self) -> str:
        return str(self.msg) % self.args if self.args else str(self.msg)


def makeLogRecord(dict: dict) -> LogRecord:
    record = LogRecord(None, None, "", 0, "", (), None)
    vars(record).update(dict)
    return record


class Filter:
    """Passes the records of one logger and of those below it."""

    def __init__(self, name: str = "") -> None:
        self.name = name

    def filter(self, record: LogRecord) -> bool:
        return not self.name or f"{record.name}.".startswith(f"{self.name}.")


class Filterer:
    def __init__(self) -> None:
        self.filters = []

    def addFilter(self, filter: Filter | Callable) -> None:
        if filter not in self.filters:
            self.filters.append(filter)

    def removeFilter(self, filter: Filter | Callable) -> None:
        if filter in self.filters:
            self.filters.remove(filter)

    def filter(self, record: LogRecord) -> LogRecord | bool:
        """The record, one that a filter gave in its place, or False."""
        for each in self.filters:
            verdict = getattr(each, "filter", each)(record)
            if not verdict:
                return False
            if isinstance(verdict, LogRecord):
                record = verdict
        return record


class _Style:
    """Recipes that vary the format by level assign to a formatter's `_style._fmt`."""

    def __init__(self, sign: str, fmt: str) -> None:
        self.sign = sign
        self._fmt = fmt


class Formatter:
    default_time_format = "%Y-%m-%d %H:%M:%S"
    default_msec_format = "%s,%03d"

    def __init__(
        self,
        fmt: str | None = None,
        datefmt: str | None = None,
        style: str = "%",
        validate: bool = True,
        *,
        defaults: dict | None = None,
    ) -> None:
        plain, _, self._openings = checked_style(style)
        self._fmt = fmt or plain
        self._style = _Style(style, self._fmt)
        self._defaults = defaults or {}
        self.datefmt = datefmt
        if validate and self._openings[-1] not in self._fmt:
            if style == "%":
                raise ValueError(f"Invalid format '{fmt}' for '%' style")
            raise ValueError("invalid format: no fields")

    def converter(self, seconds: float) -> tuple:
        from time import localtime

        return localtime(seconds)

    def usesTime(self) -> bool:
        return any(f"{opening}asctime" in self._style._fmt for opening in self._openings)

    def formatTime(self, record: LogRecord, datefmt: str | None = None) -> str:
        from time import strftime

        text = strftime(datefmt or self.default_time_format, self.converter(record.created))
        if datefmt or not self.default_msec_format:
            return text
        return self.default_msec_format % (text, record.msecs)

    def formatException(self, ei: tuple) -> str:
        from traceback import format_exception

        return "".join(format_exception(*ei)).removesuffix("\n")

    def formatStack(self, stack_info: str) -> str:
        return stack_info

    def formatMessage(self, record: LogRecord) -> str:
        fields = {**self._defaults, **vars(record)}
        sign, text = self._style.sign, self._style._fmt
        try:
            if sign == "$":
                from string import Template

                return Template(text).substitute(fields)
            return text % fields if sign == "%" else text.format_map(fields)
        except KeyError as error:
            raise ValueError(f"Formatting field not found in record: {error}") from None

    def format(self, record: LogRecord) -> str:
        record.message = record.getMessage()
        if self.usesTime():
            record.asctime = self.formatTime(record, self.datefmt)
        text = self.formatMessage(record)
        if record.exc_info and not record.exc_text:
            record.exc_text = self.formatException(record.exc_info)
        for appendix in (
            record.exc_text,
            record.stack_info and self.formatStack(record.stack_info),
        ):
            if appendix:
                text = text.removesuffix("\n") + "\n" + appendix
        return text
