"""Drives the native JSON parser and writer, and runs the guest code that they pause for."""

from _json import Writer

from _prelude.dicts import method_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from _json import Parser
    from collections.abc import Callable


def parse(parser: Parser) -> object:
    value = parser.advance(None)
    while (hook := parser.waiting_on) is not None:
        value = parser.advance(hook(value))
    return value


def refuse(message: str, text: str, position: int) -> None:
    from json.decoder import JSONDecodeError

    raise JSONDecodeError(message, text, position)


def write(
    value: object,
    default: Callable[[object], object],
    indent: int | str | None,
    separators: tuple[str, str],
    skipkeys: bool,
    ensure_ascii: bool,
    check_circular: bool,
    allow_nan: bool,
    sort_keys: bool,
) -> str:
    if indent is not None and not isinstance(indent, str):
        indent = " " * indent
    between_items, after_key = separators
    writer = Writer(
        indent,
        between_items,
        after_key,
        skipkeys,
        ensure_ascii,
        check_circular,
        allow_nan,
        sort_keys,
    )
    try:
        while (text := writer.advance(value)) is None:
            if not writer.needs_items:
                value = default(writer.subject)
            elif sort_keys:
                value = sorted(method_of(writer.subject, "items")())
            else:
                value = list(method_of(writer.subject, "items")())
    except RecursionError:
        raise  # a note for each level would bury the message
    except BaseException as error:
        from _prelude.wording import class_name

        for container, *key in reversed(writer.trail()):
            part = f"item {key[0]!r}" if key else "object"
            error.add_note(f"when serializing {class_name(type(container))} {part}")
        raise
    return text


def not_serializable(value: object) -> None:
    raise TypeError(f"Object of type {value.__class__.__name__} is not JSON serializable")


def usual_separators(indent: int | str | None) -> tuple[str, str]:
    return (", ", ": ") if indent is None else (",", ": ")
