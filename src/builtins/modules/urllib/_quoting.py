"""Percent escapes and query strings."""

from _armor import as_bytes, decode_percent, encode_percent
from _prelude.dicts import method_of


def quote_from_bytes(bs: bytes, safe: str | bytes = "/") -> str:
    """Escapes all bytes but letters, digits, `_.-~` and those in `safe`."""
    if not isinstance(bs, (bytes, bytearray)):
        raise TypeError("quote_from_bytes() expected bytes")
    return encode_percent(
        bs, safe.encode("ascii", "ignore") if isinstance(safe, str) else bytes(safe)
    )


def quote(
    string: str | bytes,
    safe: str | bytes = "/",
    encoding: str | None = None,
    errors: str | None = None,
) -> str:
    """Escapes text for use in a URL's path."""
    if isinstance(string, str):
        string = string.encode(encoding or "utf-8", errors or "strict")
    elif encoding is not None or errors is not None:
        option = "errors" if encoding is None else "encoding"
        raise TypeError(f"quote() doesn't support {option!r} for bytes")
    return quote_from_bytes(string, safe)


def quote_plus(
    string: str | bytes,
    safe: str | bytes = "",
    encoding: str | None = None,
    errors: str | None = None,
) -> str:
    """Escapes text for use in a query, where a space is a plus sign."""
    safe += " " if isinstance(safe, str) else b" "
    return quote(string, safe, encoding, errors).replace(" ", "+")


def unquote_to_bytes(string: str | bytes) -> bytes:
    return decode_percent(string.encode() if isinstance(string, str) else string)


def unquote(
    string: str | bytes, encoding: str | None = "utf-8", errors: str | None = "replace"
) -> str:
    """Replaces percent escapes by the characters that they encode."""
    if isinstance(string, str) and "%" not in string:
        return string
    if not isinstance(string, (str, bytes)):
        raise TypeError(
            f"argument of type {type(string).__name__!r} is not a container or iterable"
        )
    if string.isascii() or isinstance(string, bytes):
        return unquote_to_bytes(string).decode(encoding or "utf-8", errors or "replace")
    import re

    return re.sub(r"[\0-\x7f]+", lambda run: unquote(run[0], encoding, errors), string)


def unquote_plus(string: str, encoding: str = "utf-8", errors: str = "replace") -> str:
    return unquote(string.replace("+", " "), encoding, errors)


def _pairs_of(query: object) -> object:
    if hasattr(query, "items"):
        return method_of(query, "items")()
    try:
        if not len(query) or isinstance(query[0], tuple):
            return query
    except TypeError:
        pass
    raise TypeError("not a valid non-string sequence or mapping object")


def urlencode(
    query: object,
    doseq: bool = False,
    safe: str | bytes = "",
    encoding: str | None = None,
    errors: str | None = None,
    quote_via: object = quote_plus,
) -> str:
    """A query string from a mapping or pairs. With `doseq`, a sequence gives a field for each item."""

    def escape(item: object) -> str:
        if isinstance(item, bytes):
            return quote_via(item, safe)
        return quote_via(str(item), safe, encoding, errors)

    fields = []
    for key, value in _pairs_of(query):
        is_several = doseq and not isinstance(value, (str, bytes)) and hasattr(value, "__len__")
        name = escape(key)
        fields += [f"{name}={escape(item)}" for item in (value if is_several else (value,))]
    return "&".join(fields)


def parse_qsl(
    qs: str | bytes,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: str | bytes = "&",
) -> list[tuple[str, str]]:
    """The names and values in a query string, in order."""
    if not separator or not isinstance(separator, (str, bytes)):
        raise ValueError("Separator must be of type string or bytes.")
    if not qs:
        return []
    is_text = isinstance(qs, str)
    if not is_text:
        qs = as_bytes(qs)
    if isinstance(separator, str) != is_text:
        separator = separator.decode("ascii") if is_text else separator.encode("ascii")

    def unescape(part: str | bytes) -> str | bytes:
        if is_text:
            return unquote_plus(part, encoding, errors)
        return decode_percent(part.replace(b"+", b" "))

    fields = qs.split(separator)
    if max_num_fields is not None and len(fields) > max_num_fields:
        raise ValueError("Max number of fields exceeded")
    pairs = []
    for field in fields:
        name, equals, value = field.partition("=" if is_text else b"=")
        if strict_parsing and not equals:
            raise ValueError(f"bad query field: {field!r}")
        if value or (field and keep_blank_values):
            pairs.append((unescape(name), unescape(value)))
    return pairs


def parse_qs(
    qs: str | bytes,
    keep_blank_values: bool = False,
    strict_parsing: bool = False,
    encoding: str = "utf-8",
    errors: str = "replace",
    max_num_fields: int | None = None,
    separator: str | bytes = "&",
) -> dict[str, list[str]]:
    """The values of each name in a query string."""
    values = {}
    options = keep_blank_values, strict_parsing, encoding, errors, max_num_fields, separator
    for name, value in parse_qsl(qs, *options):
        values.setdefault(name, []).append(value)
    return values
