"""Matching names against shell wildcards: `*`, `?`, `[abc]` and `[!abc]`. Case always matters."""

import re

from _core import state

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

__all__ = ["filter", "filterfalse", "fnmatch", "fnmatchcase", "translate"]

_CACHED_PATTERNS = 256
# A closing bracket that comes first in a set is one of its members.
_TOKEN = r"(?s)\*+|\[!?+\]?+[^\]]*\]|."


def _translate_set(members: str) -> str:
    negated = members.startswith("!")
    text = ""
    for low, high in re.findall(r"(?s)(.)(?:-(.))?", members.removeprefix("!")):
        if not high or low <= high:
            text += "-".join("\\" + end if end in "\\-&~|" else end for end in (low, high) if end)
    if not text:
        return "." if negated else "(?!)"
    if negated:
        return f"[^{text}]"
    return f"[\\{text}]" if text[0] in "^[" else f"[{text}]"


def translate(pat: str) -> str:
    """A regular expression that matches the same names, and never backtracks far."""
    stretches = [""]  # what lies between the stars
    for token in re.findall(_TOKEN, pat):
        if token[0] == "*":
            stretches.append("")
        elif len(token) > 1:
            stretches[-1] += _translate_set(token[1:-1])
        else:
            stretches[-1] += "." if token == "?" else re.escape(token)
    text, *starred = stretches
    if starred:
        text += "".join([f"(?>.*?{stretch})" for stretch in starred[:-1]]) + ".*" + starred[-1]
    return rf"(?s:{text})\z"


def _compiled(pattern: str | bytes) -> re.Pattern:
    cache = state(_compiled)
    if pattern not in cache:
        if len(cache) == _CACHED_PATTERNS:
            cache.clear()
        if isinstance(pattern, bytes):
            cache[pattern] = re.compile(translate(pattern.decode("latin-1")).encode("latin-1"))
        else:
            cache[pattern] = re.compile(translate(pattern))
    return cache[pattern]


def _path_text(path: str | bytes) -> str | bytes:
    if isinstance(path, (str, bytes)):
        return path
    if hasattr(type(path), "__fspath__"):
        return path.__fspath__()
    raise TypeError(f"expected str, bytes or os.PathLike object, not {type(path).__name__}")


def fnmatchcase(name: str | bytes, pat: str | bytes) -> bool:
    return _compiled(pat).match(name) is not None


def fnmatch(name: str | bytes, pat: str | bytes) -> bool:
    return fnmatchcase(_path_text(name), _path_text(pat))


def filter(names: Iterable[str | bytes], pat: str | bytes) -> list:
    pattern = _compiled(_path_text(pat))
    return [name for name in names if pattern.match(name)]


def filterfalse(names: Iterable[str | bytes], pat: str | bytes) -> list:
    pattern = _compiled(_path_text(pat))
    return [name for name in names if not pattern.match(name)]
