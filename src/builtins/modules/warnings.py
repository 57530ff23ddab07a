"""Warnings, and the filters that decide what becomes of them."""

import sys

from _core import MISSING, bind, import_module, lookup, no_attribute, state
from _prelude.stops import protect, restore
from _prelude.tracebacks import with_lines
from _system import caller

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from re import Pattern
    from typing import TextIO

__all__ = [  # noqa: F822
    "WarningMessage",
    "catch_warnings",
    "deprecated",
    "filters",
    "filterwarnings",
    "formatwarning",
    "resetwarnings",
    "showwarning",
    "simplefilter",
    "warn",
    "warn_explicit",
]

_ACTIONS = ("all", "always", "default", "error", "ignore", "module", "once")
_QUIET_CATEGORIES = (PendingDeprecationWarning, ImportWarning, ResourceWarning)


class _Settings:
    """One sandbox's."""

    def __init__(self) -> None:
        self.filters = [("ignore", None, category, None, 0) for category in _QUIET_CATEGORIES]
        self.shown = set()
        self.log = None  # the list that takes the place of output


def _settings() -> _Settings:
    own = state(_Settings)
    return own.get("settings") or own.setdefault("settings", _Settings())


def __getattr__(name: str) -> object:
    if name == "filters":
        return _settings().filters
    raise no_attribute("warnings", name)


class WarningMessage:
    def __init__(
        self,
        message: Warning | str,
        category: type,
        filename: str,
        lineno: int,
        file: TextIO | None = None,
        line: str | None = None,
        source: object = None,
    ) -> None:
        self.message = message
        self.category = category
        self.filename = filename
        self.lineno = lineno
        self.file = file
        self.line = line
        self.source = source

    def __str__(self) -> str:
        return (
            f"{{message : {self.message!r}, category : {self.category.__name__!r}, "
            f"filename : {self.filename!r}, lineno : {self.lineno}, line : {self.line!r}}}"
        )


def formatwarning(
    message: object, category: type, filename: str, lineno: int, line: str | None = None
) -> str:
    if line is None:
        line = _line_in_running_source(filename, lineno)
    source = f"  {line.strip()}\n" if line else ""
    return f"{filename}:{lineno}: {category.__name__}: {message}\n{source}"


def _line_in_running_source(filename: str, lineno: int) -> str:
    depth = 0
    while (frame := caller(depth)) is not None:
        if frame[0] == filename:
            return with_lines([(filename, lineno, *frame[2:])])[0][3]
        depth += 1
    return ""


def showwarning(
    message: Warning | str,
    category: type,
    filename: str,
    lineno: int,
    file: TextIO | None = None,
    line: str | None = None,
) -> None:
    # Scripts may replace this function and formatwarning, so each is read from the module.
    text = import_module("warnings").formatwarning(message, category, filename, lineno, line)
    (sys.stderr if file is None else file).write(text)


def _add_filter(
    action: str,
    message: Pattern | None,
    category: type,
    module: Pattern | None,
    lineno: int,
    append: bool,
) -> None:
    if action not in _ACTIONS:
        raise ValueError(f"invalid action: {action!r}")
    if not isinstance(lineno, int):
        raise TypeError("lineno must be an int")
    if lineno < 0:
        raise ValueError("lineno must be an int >= 0")
    settings = _settings()
    entry = (action, message, category, module, lineno)
    if not append:
        settings.filters[:] = [entry, *[each for each in settings.filters if each != entry]]
    elif entry not in settings.filters:
        settings.filters.append(entry)
    settings.shown.clear()


def _pattern(text: str, role: str, flags: str) -> Pattern | None:
    if not isinstance(text, str):
        raise TypeError(f"{role} must be a string")
    return import_module("re").compile(flags + text) if text else None


def filterwarnings(
    action: str,
    message: str = "",
    category: type = Warning,
    module: str = "",
    lineno: int = 0,
    append: bool = False,
) -> None:
    if not isinstance(category, type) or not issubclass(category, Warning):
        raise TypeError("category must be a Warning subclass")
    message, module = _pattern(message, "message", "(?i)"), _pattern(module, "module", "")
    _add_filter(action, message, category, module, lineno, append)


def simplefilter(
    action: str, category: type = Warning, lineno: int = 0, append: bool = False
) -> None:
    _add_filter(action, None, category, None, lineno, append)


def resetwarnings() -> None:
    _settings().filters.clear()
    _settings().shown.clear()


def warn(
    message: str | Warning,
    category: type | None = None,
    stacklevel: int = 1,
    source: object = None,
    *,
    skip_file_prefixes: tuple = (),
) -> None:
    category = type(message) if isinstance(message, Warning) else category or UserWarning
    if not isinstance(category, type) or not issubclass(category, Warning):
        raise TypeError(f"category must be a Warning subclass, not {type(category).__name__!r}")
    filename, lineno, *_ = caller(max(stacklevel - 1, 0)) or ("<sys>", 0)
    warn_explicit(message, category, filename, lineno, "__main__", source=source)


def _action_for(text: str, category: type, module: str, lineno: int) -> str:
    for action, wanted_text, wanted_category, wanted_module, wanted_line in _settings().filters:
        if (
            issubclass(category, wanted_category)
            and wanted_line in (0, lineno)
            and (wanted_text is None or wanted_text.match(text))
            and (wanted_module is None or wanted_module.match(module))
        ):
            return action
    return "default"


def warn_explicit(
    message: str | Warning,
    category: type,
    filename: str,
    lineno: int,
    module: str | None = None,
    registry: dict | None = None,
    module_globals: dict | None = None,
    source: object = None,
) -> None:
    warning = message if isinstance(message, Warning) else category(message)
    text, category = str(warning), type(warning)
    module = module or filename.removesuffix(".py")
    action = _action_for(text, category, module, lineno)
    if action == "error":
        raise warning
    settings = _settings()
    scope = {"default": (filename, lineno), "module": module, "once": ()}.get(action)
    if action == "ignore" or (text, category, scope) in settings.shown:
        return
    if scope is not None:
        settings.shown.add((text, category, scope))
    if settings.log is not None:
        settings.log.append(WarningMessage(warning, category, filename, lineno, source=source))
    else:
        import_module("warnings").showwarning(warning, category, filename, lineno, None, None)


class catch_warnings:
    """Restores the filters on exit. With `record`, gathers warnings in a list."""

    def __init__(
        self,
        *,
        record: bool = False,
        module: object = None,
        action: str | None = None,
        category: type = Warning,
        lineno: int = 0,
        append: bool = False,
    ) -> None:
        self._record = record
        self._filter = None if action is None else (action, category, lineno, append)
        self._saved = None

    def __enter__(self) -> list | None:
        if self._saved is not None:
            raise RuntimeError(f"Cannot enter {self!r} twice")
        settings = _settings()
        self._saved = (
            protect(settings, "filters", "log", "shown"),
            protect(import_module("warnings"), "showwarning"),
        )
        settings.shown.clear()
        settings.filters, settings.shown = settings.filters[:], set()
        if self._filter is not None:
            simplefilter(*self._filter)
        if not self._record:
            return None
        settings.log = []
        return settings.log

    def __exit__(self, *exc_info: object) -> None:
        if self._saved is None:
            raise RuntimeError(f"Cannot exit {self!r} without entering first")
        for saved in self._saved:
            restore(saved)


class deprecated:
    """A decorator that warns when a function is called, or a class instantiated or extended."""

    def __init__(
        self, message: str, /, *, category: type | None = DeprecationWarning, stacklevel: int = 1
    ) -> None:
        if not isinstance(message, str):
            raise TypeError(
                f"Expected an object of type str for 'message', not {type(message).__name__!r}"
            )
        self.message = message
        self.category = category
        self.stacklevel = stacklevel

    def __call__(self, arg: object, /) -> object:
        if self.category is None:
            pass
        elif isinstance(arg, type):
            self._watch_class(arg)
        elif callable(arg):
            arg.__deprecated__ = self.message
            arg = self._watch_function(arg)
        else:
            raise TypeError(
                "@deprecated decorator with non-None category must be applied to "
                f"a class or callable, not {arg!r}"
            )
        arg.__deprecated__ = self.message
        return arg

    def _warn(self) -> None:
        warn(self.message, self.category, self.stacklevel)

    def _watch_function(self, function: Callable) -> Callable:
        from functools import wraps

        from _prelude.callables import COROUTINE_MARK, kind_of

        @wraps(function)
        def wrapper(*args: object, **kwargs: object) -> object:
            self._warn()
            return function(*args, **kwargs)

        if kind_of(function) == "coroutine":
            setattr(wrapper, COROUTINE_MARK, COROUTINE_MARK)
        return wrapper

    def _watch_class(self, watched: type) -> None:
        new, hook = watched.__new__, lookup(watched, "__init_subclass__")

        def __new__(cls: type, /, *args: object, **kwargs: object) -> object:
            if cls is watched:
                self._warn()
            return new(cls) if new is object.__new__ else new(cls, *args, **kwargs)

        def __init_subclass__(cls: type, **kwargs: object) -> None:
            self._warn()
            bind(hook, MISSING, cls)(**kwargs)

        watched.__new__ = staticmethod(__new__)
        watched.__init_subclass__ = classmethod(__init_subclass__)
