"""What a script has registered with `codecs`, and conversions that use it."""

import _text
from _core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any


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


def _recover(error: UnicodeError, errors: str, whole: Any) -> tuple[Any, int]:
    """What a registered handler puts in place of a fault in a tail of `whole`, and where to go on."""
    if errors not in handlers():
        raise LookupError(f"unknown error handler name '{errors}'") from None
    skipped = len(whole) - len(error.object)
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
        try:
            return b"".join([*pieces, encode(text[done:])])
        except UnicodeEncodeError as error:
            fault = error
        pieces.append(encode(text[done : done + fault.start]))
        substitute, done = _recover(fault, errors, text)
        pieces.append(encode(substitute) if isinstance(substitute, str) else substitute)


def decode_text(data: bytes, encoding: str, errors: str) -> str:
    if _text.encoding_name(encoding) is None:
        return _text_codec(encoding, "decode").decode(data, errors)[0]
    pieces = []
    done = 0
    while True:
        try:
            return "".join([*pieces, _text.decode(data[done:], encoding, "strict")])
        except UnicodeDecodeError as error:
            fault = error
        pieces.append(_text.decode(fault.object[: fault.start], encoding, "strict"))
        substitute, done = _recover(fault, errors, data)
        pieces.append(substitute)
        if fault.encoding.startswith("utf-"):
            encoding = fault.encoding  # any byte order mark has been read
