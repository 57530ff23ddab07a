"""What a script has registered with `codecs`, and conversions that use it."""

import _text
from _core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

_LONGEST_UNIT = 10  # an escape such as \U0001f600


def searchers() -> list[Callable]:
    return state(searchers).setdefault("functions", [])


def handlers() -> dict[str, Callable]:
    return state(handlers)


def _text_codec(encoding: str, direction: str) -> Any:
    import codecs

    codec = codecs.lookup(encoding)
    if not codec._is_text_encoding:
        advice = f"use codecs.{direction}() to handle arbitrary codecs"
        raise LookupError(f"'{encoding}' is not a text encoding; {advice}")
    return codec


def _up_to_fault(convert: Callable, whole: Any, start: int) -> tuple[Any, int]:
    """All from `start` converted, or else the first fault; and where the part that was read ends.

    The part doubles until its end cannot be to blame, so that many faults take linear time.
    """
    size = 64
    while True:
        end = min(start + size, len(whole))
        try:
            result = convert(whole[start:end])
        except (UnicodeEncodeError, UnicodeDecodeError) as error:
            result = error
            if error.end + _LONGEST_UNIT < len(error.object):
                return result, end
        if end == len(whole):
            return result, end
        size *= 2


def _recover(error: UnicodeError, errors: str, whole: Any, end: int) -> tuple[Any, int]:
    """What a handler puts in place of a fault in a part that stops at `end`, and where to go on."""
    if errors not in handlers():
        raise LookupError(f"unknown error handler name '{errors}'") from None
    skipped = end - len(error.object)
    located = type(error)(
        error.encoding, whole, skipped + error.start, skipped + error.end, error.reason
    )
    answer = handlers()[errors](located)
    encodes = isinstance(whole, str)
    if not (
        isinstance(answer, tuple)
        and len(answer) == 2
        and isinstance(answer[0], (str, bytes) if encodes else str)
    ):
        kind, types = ("encoding", "str/bytes") if encodes else ("decoding", "str")
        raise TypeError(f"{kind} error handler must return ({types}, int) tuple")
    position = answer[1] + len(whole) if answer[1] < 0 else answer[1]
    if not 0 <= position <= len(whole):
        raise IndexError(f"position {position} from error handler out of bounds")
    return answer[0], position


def encode_text(text: str, encoding: str, errors: str) -> bytes:
    if _text.encoding_name(encoding) is None:
        return _text_codec(encoding, "encode").encode(text, errors)[0]
    mark = _text.encode("", encoding, "strict")

    def encode(piece: str) -> bytes:
        return _text.encode(piece, encoding, "strict").removeprefix(mark)

    pieces = [mark]
    done = 0
    while True:
        fault, end = _up_to_fault(encode, text, done)
        if isinstance(fault, bytes):
            return b"".join([*pieces, fault])
        pieces.append(encode(text[done : done + fault.start]))
        substitute, done = _recover(fault, errors, text, end)
        pieces.append(encode(substitute) if isinstance(substitute, str) else substitute)


def decode_text(data: bytes, encoding: str, errors: str) -> str:
    if _text.encoding_name(encoding) is None:
        return _text_codec(encoding, "decode").decode(data, errors)[0]

    def decode(piece: bytes) -> str:
        return _text.decode(piece, encoding, "strict")

    pieces = []
    done = 0
    while True:
        fault, end = _up_to_fault(decode, data, done)
        if isinstance(fault, str):
            return "".join([*pieces, fault])
        pieces.append(decode(fault.object[: fault.start]))
        substitute, done = _recover(fault, errors, data, end)
        pieces.append(substitute)
        if fault.encoding.startswith("utf-"):
            encoding = fault.encoding  # any byte order mark has been read
