"""Reading and writing JSON."""

from _json import Parser
from json.decoder import JSONDecodeError, JSONDecoder
from json.encoder import JSONEncoder

from _prelude.json import not_serializable, parse, usual_separators, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import IO, Any, TextIO

__all__ = [
    "JSONDecodeError",
    "JSONDecoder",
    "JSONEncoder",
    "detect_encoding",
    "dump",
    "dumps",
    "load",
    "loads",
]

# What a class of the script's is passed even when the call left them out.
_ENCODER_DEFAULTS = {
    "skipkeys": False,
    "ensure_ascii": True,
    "check_circular": True,
    "allow_nan": True,
    "indent": None,
    "separators": None,
    "default": None,
    "sort_keys": False,
}


def dumps(
    obj: object,
    *,
    skipkeys: bool = False,
    ensure_ascii: bool = True,
    check_circular: bool = True,
    allow_nan: bool = True,
    cls: type | None = None,
    indent: int | str | None = None,
    separators: tuple[str, str] | None = None,
    default: Callable | None = None,
    sort_keys: bool = False,
    **kw: object,
) -> str:
    if cls is None and not kw:
        return write(
            obj,
            not_serializable if default is None else default,
            indent,
            usual_separators(indent) if separators is None else separators,
            skipkeys,
            ensure_ascii,
            check_circular,
            allow_nan,
            sort_keys,
        )
    return (cls or JSONEncoder)(
        skipkeys=skipkeys,
        ensure_ascii=ensure_ascii,
        check_circular=check_circular,
        allow_nan=allow_nan,
        indent=indent,
        separators=separators,
        default=default,
        sort_keys=sort_keys,
        **kw,
    ).encode(obj)


def dump(obj: object, fp: TextIO, *, cls: type | None = None, **options: object) -> None:
    """Writes to `fp` what dumps() gives for the same options."""
    encoder = (cls or JSONEncoder)(**(_ENCODER_DEFAULTS | options))
    for piece in encoder.iterencode(obj):  # noqa: FURB122 - `fp` need only have write()
        fp.write(piece)


def detect_encoding(b: bytes) -> str:
    """By the byte order mark, or else by the zeros of the first character, which is ASCII."""
    for mark, encoding in (
        (b"\x00\x00\xfe\xff", "utf-32"),
        (b"\xff\xfe\x00\x00", "utf-32"),
        (b"\xfe\xff", "utf-16"),
        (b"\xff\xfe", "utf-16"),
        (b"\xef\xbb\xbf", "utf-8-sig"),
    ):
        if b.startswith(mark):
            return encoding
    match tuple(b[:4]):
        case (0, 0, _, _):
            return "utf-32-be"
        case (0, _, _, _) | (0, _):
            return "utf-16-be"
        case (_, 0, 0, 0):
            return "utf-32-le"
        case (_, 0, _, _) | (_, 0):
            return "utf-16-le"
    return "utf-8"


def loads(
    s: str | bytes | bytearray,
    *,
    cls: type | None = None,
    object_hook: Callable | None = None,
    parse_float: Callable | None = None,
    parse_int: Callable | None = None,
    parse_constant: Callable | None = None,
    object_pairs_hook: Callable | None = None,
    **kw: object,
) -> Any:
    if isinstance(s, str):
        if s.startswith("\ufeff"):
            raise JSONDecodeError("Unexpected UTF-8 BOM (decode using utf-8-sig)", s, 0)
    elif isinstance(s, (bytes, bytearray)):
        s = s.decode(detect_encoding(s), "surrogatepass")
    else:
        raise TypeError(f"the JSON object must be str, bytes or bytearray, not {type(s).__name__}")
    hooks = (object_hook, object_pairs_hook, parse_float, parse_int, parse_constant)
    if cls is None and not kw:
        return parse(Parser(s, 0, True, True, hooks))
    names = ("object_hook", "object_pairs_hook", "parse_float", "parse_int", "parse_constant")
    given = {name: hook for name, hook in zip(names, hooks) if hook is not None}
    return (cls or JSONDecoder)(**kw, **given).decode(s)


def load(fp: IO, **options: object) -> Any:
    """What loads() gives for the contents of `fp`."""
    return loads(fp.read(), **options)
