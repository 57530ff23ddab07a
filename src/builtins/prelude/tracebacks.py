"""Exceptions as text, laid out as CPython does. Each function gives whole lines or runs of them."""

from _core import MISSING
from _prelude.wording import class_name, plural
from _system import frames

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from types import TracebackType

CAUSE = "\nThe above exception was the direct cause of the following exception:\n\n"
CONTEXT = "\nDuring handling of the above exception, another exception occurred:\n\n"
MOST_REPEATS = 3
WIDEST_GROUP = 15
DEEPEST_GROUP = 10


def more(count: int, noun: str) -> str:
    return f"{count} more {plural(count, noun)}"


def safely(convert: Callable[[object], str], value: object, what: str) -> str:
    try:
        return convert(value)
    except BaseException:  # noqa: BLE001
        return f"<{what} {convert.__name__}() failed>"


def extract(
    traceback: TracebackType | None, limit: int | None = None
) -> list[tuple[str, int, str, str]]:
    """(filename, line, function, source line) for the first frames, or if negative, the last."""
    return with_lines(frames(traceback), limit)


def with_lines(found: list, limit: int | None = None) -> list[tuple[str, int, str, str]]:
    """Frames as `_system` describes them, each with its own line in place of the whole source."""
    if limit is not None:
        found = found[:limit] if limit >= 0 else found[limit:]
    lines_by_source = {}
    entries = []
    for filename, line, function, source in found:
        lines = lines_by_source.get(id(source))
        if lines is None:
            lines = lines_by_source[id(source)] = source.split("\n")
        text = lines[line - 1].strip() if 0 < line <= len(lines) else ""
        entries.append((filename, line, function, text))
    return entries


def format_entries(entries: list) -> list[str]:
    pieces = []
    previous, repeats = None, 0
    for entry in [*entries, None]:
        if entry != previous:
            if repeats > MOST_REPEATS:
                times = more(repeats - MOST_REPEATS, "time")
                pieces.append(f"  [Previous line repeated {times}]\n")
            previous, repeats = entry, 0
        repeats += 1
        if entry is not None and repeats <= MOST_REPEATS:
            filename, line, function, text = entry
            place = f'  File "{filename}", line {line}, in {function}\n'
            pieces.append(f"{place}    {text}\n" if text else place)
    return pieces


def message_of(error: BaseException) -> str:
    if isinstance(error, SyntaxError):
        return safely(str, error.msg or "<no detail available>", "exception")
    return safely(str, error, "exception")


def format_syntax_place(error: SyntaxError) -> list[str]:
    pieces = []
    if error.lineno is not None:
        pieces.append(f'  File "{error.filename or "<string>"}", line {error.lineno}\n')
    if not isinstance(error.text, str):
        return pieces
    line = error.text.rstrip("\n")
    shown = line.lstrip(" \n\f")
    pieces.append(f"    {shown}\n")
    if not isinstance(error.offset, int):
        return pieces
    past_end = len(line) + 1
    start = min(error.offset, past_end)
    end = error.end_offset if error.end_lineno in (error.lineno, None) else past_end
    end = min(end, past_end) if isinstance(end, int) else start
    column = start - 1 - (len(line) - len(shown))
    if column >= 0:
        margin = "".join([letter if letter.isspace() else " " for letter in shown[:column]])
        pieces.append(f"    {margin}{'^' * max(end - start, 1)}\n")
    return pieces


def format_notes(error: BaseException) -> list[str]:
    notes = getattr(error, "__notes__", None)
    if notes is None:
        return []
    if not isinstance(notes, (list, tuple)):
        return [safely(repr, notes, "__notes__") + "\n"]
    return [line + "\n" for note in notes for line in safely(str, note, "note").split("\n")]


def format_exception_only(error: BaseException, message: str | None = None) -> list[str]:
    """`message` saves a second call of the guest's __str__."""
    if message is None:
        message = message_of(error)
    name = class_name(type(error))
    place = format_syntax_place(error) if isinstance(error, SyntaxError) else []
    return [*place, f"{name}: {message}\n" if message else f"{name}\n", *format_notes(error)]


class Printer:
    def __init__(self, limit: int | None, chain: bool, messages: dict, tracebacks: dict) -> None:
        self.limit = limit
        self.chain = chain
        self.messages = messages  # this and the next replace an exception's own, by its id
        self.tracebacks = tracebacks
        self.seen = set()
        self.pieces = []

    def add(self, pieces: list[str], depth: int, bar: str = "|") -> None:
        margin = f"{'  ' * depth}{bar} " if depth else ""
        for piece in pieces:
            self.pieces.append("".join([margin + line + "\n" for line in piece[:-1].split("\n")]))

    def history(self, error: BaseException) -> list[tuple[BaseException, str]]:
        """`error` and what led to it, oldest first, each with the words that follow it."""
        links = [(error, "")]
        while self.chain:
            self.seen.add(id(error))
            if error.__cause__ is not None:
                error, words = error.__cause__, CAUSE
            elif error.__context__ is not None and not error.__suppress_context__:
                error, words = error.__context__, CONTEXT
            else:
                break
            if id(error) in self.seen:
                break
            links.append((error, words))
        return links[::-1]

    def add_history(self, error: BaseException, depth: int) -> None:
        for link, words in self.history(error):
            if not isinstance(link, BaseExceptionGroup):
                self.add_exception(link, "Traceback", depth, "|")
            elif depth > DEEPEST_GROUP:
                self.add([f"... (max_group_depth is {DEEPEST_GROUP})\n"], depth)
            else:
                level = max(depth, 1)
                bar = "+" if level == 1 else "|"
                self.add_exception(link, "Exception Group Traceback", level, bar)
                self.add_members(link.exceptions, level)
            if words:
                self.add([words], depth)

    def add_exception(self, error: BaseException, title: str, depth: int, bar: str) -> None:
        entries = extract(self.tracebacks.get(id(error), error.__traceback__), self.limit)
        if entries:
            self.add([f"{title} (most recent call last):\n"], depth, bar)
            self.add(format_entries(entries), depth)
        self.add(format_exception_only(error, self.messages.get(id(error))), depth)

    def add_members(self, members: tuple, depth: int) -> None:
        indent, rule = "  " * depth, "-" * 16
        for number, member in enumerate(members[:WIDEST_GROUP], 1):
            self.pieces.append(f"{indent}{'+-' if number == 1 else '  '}+{rule} {number} {rule}\n")
            self.add_history(member, depth + 1)
        if len(members) > WIDEST_GROUP:
            self.pieces.append(f"{indent}  +{rule} ... {rule}\n")
            self.add([f"and {more(len(members) - WIDEST_GROUP, 'exception')}\n"], depth + 1)
        # One rule closes all the groups that end here.
        closing = "+" + "-" * 36 + "\n"
        if self.pieces[-1].lstrip() != closing:
            self.pieces.append(f"{indent}  {closing}")


def format_exception(
    error: BaseException,
    limit: int | None = None,
    chain: bool = True,
    message: str | None = None,
    traceback: TracebackType | None = MISSING,
) -> list[str]:
    tracebacks = {} if traceback is MISSING else {id(error): traceback}
    printer = Printer(limit, chain, {id(error): message}, tracebacks)
    printer.add_history(error, 0)
    return printer.pieces
