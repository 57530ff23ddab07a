"""Where records go."""

import sys
from logging._records import NOTSET, Filterer, Formatter, LogRecord, checked_level, getLevelName

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import TextIO

__name__ = "logging"

_PLAIN = Formatter()


class Handler(Filterer):
    def __init__(self, level: int | str = NOTSET) -> None:
        super().__init__()
        self.level = checked_level(level)
        self.formatter = None
        self.name = None

    def __repr__(self) -> str:
        return f"<{type(self).__name__} ({getLevelName(self.level)})>"

    def get_name(self) -> str | None:
        return self.name

    def set_name(self, name: str) -> None:
        self.name = name

    def setLevel(self, level: int | str) -> None:
        self.level = checked_level(level)

    def setFormatter(self, fmt: Formatter | None) -> None:
        self.formatter = fmt

    def format(self, record: LogRecord) -> str:
        return (self.formatter or _PLAIN).format(record)

    def emit(self, record: LogRecord) -> None:
        raise NotImplementedError("emit must be implemented by Handler subclasses")

    def handle(self, record: LogRecord) -> LogRecord | bool:
        verdict = self.filter(record)
        if verdict:
            self.emit(verdict if isinstance(verdict, LogRecord) else record)
        return verdict

    def handleError(self, record: LogRecord) -> None:
        from traceback import format_exc

        sys.stderr.write(
            f"--- Logging error ---\n{format_exc()}"
            f"Logged from file {record.filename}, line {record.lineno}\n"
            f"Message: {record.msg!r}\nArguments: {record.args}\n"
        )

    def flush(self) -> None:
        """For a subclass that holds records back."""

    def close(self) -> None:
        """For a subclass that has something to release."""


class NullHandler(Handler):
    def emit(self, record: LogRecord) -> None:
        """Drops the record."""


class StreamHandler(Handler):
    terminator = "\n"

    def __init__(self, stream: TextIO | None = None) -> None:
        super().__init__()
        self.stream = sys.stderr if stream is None else stream

    def __repr__(self) -> str:
        name = f"{self.stream.name} " if hasattr(self.stream, "name") else ""
        return f"<{type(self).__name__} {name}({getLevelName(self.level)})>"

    def setStream(self, stream: TextIO | None) -> TextIO | None:
        if stream is self.stream:
            return None
        self.flush()
        previous, self.stream = self.stream, stream
        return previous

    def flush(self) -> None:
        if hasattr(self.stream, "flush"):
            self.stream.flush()

    def emit(self, record: LogRecord) -> None:
        try:
            self.stream.write(self.format(record) + self.terminator)
            self.flush()
        except RecursionError:
            raise
        except Exception:  # noqa: BLE001
            self.handleError(record)
