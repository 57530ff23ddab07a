"""Wrapping, filling and indenting of plain text."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator
    from typing import Any

__all__ = ["TextWrapper", "dedent", "fill", "indent", "shorten", "wrap"]

_WHITESPACE = "\t\n\v\f\r "
_TO_SPACES = str.maketrans(_WHITESPACE, " " * len(_WHITESPACE))


def _kind(char: str) -> str:
    """What matters for hyphenation: a letter, a digit, a hyphen, closing punctuation or other."""
    if char.isdecimal():
        return "9"
    if char.isalnum() or char == "_":
        return "a"
    if char == "-":
        return "-"
    return "." if char in "!\"'&.,?" else " "


def _hyphenate(word: str) -> Iterator[str]:
    """Breaks after the hyphens of a compound word, and on both sides of a dash."""
    kinds = "".join([_kind(char) for char in word])
    start = 0
    at = kinds.find("-")
    while at >= 0:
        end = at + 1
        while kinds.startswith("-", end):
            end += 1
        if end - at > 1:
            if kinds.endswith(("a", "9", "."), 0, at) and kinds.startswith(("a", "9"), end):
                yield word[start:at]
                yield word[at:end]
                start = end
        elif kinds.endswith(("aa", "a-a"), 0, at) and kinds.startswith(("aa", "a-a"), end):
            yield word[start:end]
            start = end
        at = kinds.find("-", end)
    yield word[start:]


def _ends_sentence(chunk: str) -> bool:
    if chunk.endswith(("'", '"')):
        chunk = chunk[:-1]
    return len(chunk) > 1 and chunk[-1] in ".!?" and "a" <= chunk[-2] <= "z"


class TextWrapper:
    """Options for wrapping, which may be changed between calls."""

    def __init__(
        self,
        width: int = 70,
        initial_indent: str = "",
        subsequent_indent: str = "",
        expand_tabs: bool = True,
        replace_whitespace: bool = True,
        fix_sentence_endings: bool = False,
        break_long_words: bool = True,
        drop_whitespace: bool = True,
        break_on_hyphens: bool = True,
        tabsize: int = 8,
        *,
        max_lines: int | None = None,
        placeholder: str = " [...]",
    ) -> None:
        self.width = width
        self.initial_indent = initial_indent
        self.subsequent_indent = subsequent_indent
        self.expand_tabs = expand_tabs
        self.replace_whitespace = replace_whitespace
        self.fix_sentence_endings = fix_sentence_endings
        self.break_long_words = break_long_words
        self.drop_whitespace = drop_whitespace
        self.break_on_hyphens = break_on_hyphens
        self.tabsize = tabsize
        self.max_lines = max_lines
        self.placeholder = placeholder

    def wrap(self, text: str) -> list[str]:
        pending = self._pieces(text)
        self._check_width()
        pending.reverse()
        lines: list[str] = []
        while pending:
            margin = self.subsequent_indent if lines else self.initial_indent
            room = self.width - len(margin)
            if self.drop_whitespace and lines and not pending[-1].strip():
                pending.pop()
            line = self._take_line(pending, room)
            if not line:
                continue
            is_last = self.max_lines is not None and len(lines) + 1 >= self.max_lines
            if is_last and (not self._is_exhausted(pending) or sum(map(len, line)) > room):
                self._close(lines, margin, line)
                break
            lines.append(margin + "".join(line))
        return lines

    def fill(self, text: str) -> str:
        return "\n".join(self.wrap(text))

    def _check_width(self) -> None:
        if self.width <= 0:
            raise ValueError(f"invalid width {self.width!r} (must be > 0)")
        if self.max_lines is not None:
            margin = self.subsequent_indent if self.max_lines > 1 else self.initial_indent
            if len(margin + self.placeholder.lstrip()) > self.width:
                raise ValueError("placeholder too large for max width")

    def _pieces(self, text: str) -> list[str]:
        """The words, parts of words and gaps between which a line may end."""
        import re

        if self.expand_tabs:
            text = text.expandtabs(self.tabsize)
        if self.replace_whitespace:
            text = text.translate(_TO_SPACES)
        pieces: list[str] = []
        for run in re.findall(f"[{_WHITESPACE}]+|[^{_WHITESPACE}]+", text):
            if self.break_on_hyphens and "-" in run:
                pieces.extend(_hyphenate(run))
            elif self.fix_sentence_endings and run == " " and pieces and _ends_sentence(pieces[-1]):
                pieces.append("  ")
            else:
                pieces.append(run)
        return pieces

    def _take_line(self, pending: list[str], room: int) -> list[str]:
        line = []
        left = room
        while pending and len(pending[-1]) <= left:
            left -= len(pending[-1])
            line.append(pending.pop())
        if pending and len(pending[-1]) > room:
            cut = left if room > 0 else 1
            if self.break_long_words and cut > 0:
                word = pending.pop()
                hyphen = word.rfind("-", 0, cut) if self.break_on_hyphens and len(word) > cut else 0
                if hyphen > 0 and word[:hyphen].strip("-"):
                    cut = hyphen + 1
                line.append(word[:cut])
                if word[cut:]:
                    pending.append(word[cut:])
            elif not line:
                line.append(pending.pop())
        if self.drop_whitespace and line and not line[-1].strip():
            line.pop()
        return line

    def _is_exhausted(self, pending: list[str]) -> bool:
        return not pending or (self.drop_whitespace and len(pending) == 1 and pending[0].isspace())

    def _close(self, lines: list[str], margin: str, line: list[str]) -> None:
        """Ends truncated text with the placeholder, after as much of `line` as leaves it room."""
        room = self.width - len(self.placeholder)
        used = len(margin) + sum(map(len, line))
        while line and (used > room or not line[-1].strip()):
            used -= len(line.pop())
        if line:
            lines.append(margin + "".join(line) + self.placeholder)
        elif lines and len(lines[-1].rstrip()) <= room:
            lines[-1] = lines[-1].rstrip() + self.placeholder
        else:
            lines.append(margin + self.placeholder.lstrip())


def wrap(text: str, width: int = 70, **kwargs: Any) -> list[str]:
    return TextWrapper(width, **kwargs).wrap(text)


def fill(text: str, width: int = 70, **kwargs: Any) -> str:
    return TextWrapper(width, **kwargs).fill(text)


def shorten(text: str, width: int, **kwargs: Any) -> str:
    return TextWrapper(width, max_lines=1, **kwargs).fill(" ".join(text.split()))


def dedent(text: str) -> str:
    if not isinstance(text, str):
        raise TypeError(f"expected str object, not {type(text).__qualname__!r}")
    lines = [line if line.strip() else "" for line in text.split("\n")]
    margin = None
    for line in filter(None, lines):
        if margin is None:
            margin = line[: len(line) - len(line.lstrip(" \t"))]
        while not line.startswith(margin):
            margin = margin[:-1]
    return "\n".join([line.removeprefix(margin or "") for line in lines])


def indent(text: str, prefix: str, predicate: Callable[[str], object] | None = None) -> str:
    wanted = predicate or str.strip
    lines = text.splitlines(keepends=True)
    return "".join([prefix + line if wanted(line) else line for line in lines])
