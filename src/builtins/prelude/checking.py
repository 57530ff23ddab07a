"""Confirms and words what the bytecode of a cell suggests will fail. See embed/doubts.h."""

from _prelude.hints import hint_for, name_hint
from _system import names_in_scope

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import ModuleType, TracebackType

MODULE, EXPORT, ATTRIBUTE, NAME, CALL = range(5)


def describe(error: BaseException) -> tuple[str, str, str]:
    message = str(error)
    return type(error).__name__, message, hint_for(error, message)


def missing_attribute(module: ModuleType, name: str) -> tuple[str, str, str] | None:
    """A library module may make the attribute on request."""
    try:
        getattr(module, name)
    except AttributeError as error:
        return describe(error)
    return None


def word(
    kind: int, place: TracebackType, subject: object, name: str
) -> tuple[str, str, str] | None:
    if kind == MODULE:
        return describe(subject)
    if kind == CALL:
        return describe(TypeError(name))
    if kind == NAME:
        hint = name_hint(name, [*subject, *names_in_scope(place)])
        return "NameError", f"name {name!r} is not defined", hint
    words = missing_attribute(subject, name)
    if words is None or kind == ATTRIBUTE:
        return words
    message = f"cannot import name {name!r} from {subject.__name__!r} (unknown location)"
    return "ImportError", message, words[2]


def confirm(doubts: list[tuple]) -> list[tuple[int, str, str, str]]:
    """The line, type, message and hint of each doubt that holds, by line."""
    worded = [(doubt[1].tb_lineno, word(*doubt)) for doubt in doubts]
    rows = [(line, *words) for line, words in worded if words is not None]
    return sorted(rows, key=lambda row: row[0])
