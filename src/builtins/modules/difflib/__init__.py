"""Comparing sequences, and writing out their differences."""

from difflib._matcher import Match, SequenceMatcher, ratio_if_at_least

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Iterator

__all__ = [
    "IS_CHARACTER_JUNK",
    "IS_LINE_JUNK",
    "Differ",
    "Match",
    "SequenceMatcher",
    "context_diff",
    "diff_bytes",
    "get_close_matches",
    "ndiff",
    "restore",
    "unified_diff",
]

# Differ shows one line as an edit of another if they are this alike and about this near.
_SIMILAR = 0.74999
_NEAR = 10


def get_close_matches(
    word: str, possibilities: object, n: int = 3, cutoff: float = 0.6
) -> list[str]:
    """Up to `n` of the possibilities whose likeness to `word` reaches `cutoff`, the best first."""
    if not n > 0:
        raise ValueError(f"n must be > 0: {n!r}")
    if not 0.0 <= cutoff <= 1.0:
        raise ValueError(f"cutoff must be in [0.0, 1.0]: {cutoff!r}")
    matcher = SequenceMatcher(b=word)
    scored = []
    for candidate in possibilities:
        matcher.set_seq1(candidate)
        if (score := ratio_if_at_least(matcher, cutoff)) >= cutoff:
            scored.append((score, candidate))
    return [candidate for _, candidate in sorted(scored, reverse=True)[:n]]


def IS_LINE_JUNK(line: str, pat: object = None) -> bool:
    """Whether a line is blank, but for one # at most."""
    return line.strip() in ("", "#") if pat is None else pat(line) is not None


def IS_CHARACTER_JUNK(ch: str, ws: str = " \t") -> bool:
    return ch in ws


def _marked(mark: str, lines: list[str]) -> list[str]:
    return [f"{mark}{line}" for line in lines]


# --- Deltas that show every line ---


def _replacement(old: list[str], new: list[str]) -> list[str]:
    """The shorter side comes first."""
    removed, added = _marked("- ", old), _marked("+ ", new)
    return added + removed if len(new) < len(old) else removed + added


def _with_guide(mark: str, line: str, guide: str) -> list[str]:
    """A line, and under it the marks of its changes. Tabs are repeated to keep the two aligned."""
    under = "".join(
        [char if sign == " " and char.isspace() else sign for char, sign in zip(line, guide)]
    ).rstrip()
    return [mark + line, f"? {under}\n"] if under else [mark + line]


def _edit(matcher: SequenceMatcher) -> list[str]:
    old, new = matcher.a, matcher.b
    if old == new:
        return ["  " + old]
    old_guide = new_guide = ""
    for tag, i1, i2, j1, j2 in matcher.get_opcodes():
        sign = {"equal": " ", "replace": "^", "delete": "-", "insert": "+"}[tag]
        old_guide += sign * (i2 - i1)
        new_guide += sign * (j2 - j1)
    return _with_guide("- ", old, old_guide) + _with_guide("+ ", new, new_guide)


class Differ:
    """Writes deltas for people to read, with the changes inside similar lines pointed out."""

    def __init__(
        self,
        linejunk: Callable[[str], bool] | None = None,
        charjunk: Callable[[str], bool] | None = None,
    ) -> None:
        self.linejunk = linejunk
        self.charjunk = charjunk

    def compare(self, a: list[str], b: list[str]) -> Iterator[str]:
        """Yields the lines of both, each after "- ", "+ " or two spaces, and guides after "? "."""
        for tag, i1, i2, j1, j2 in SequenceMatcher(self.linejunk, a, b).get_opcodes():
            if tag == "equal":
                yield from _marked("  ", a[i1:i2])
            elif tag == "replace":
                yield from self.__pair_up(a[i1:i2], b[j1:j2])
            else:
                yield from _replacement(a[i1:i2], b[j1:j2])

    def __pair_up(self, old: list[str], new: list[str]) -> Iterator[str]:
        matcher = SequenceMatcher(self.charjunk)
        old_done = new_done = 0
        for position, line in enumerate(new):
            matcher.set_seq2(line)
            partner, best = None, _SIMILAR
            for index in range(
                max(old_done, position - _NEAR), min(len(old), position + _NEAR + 1)
            ):
                matcher.set_seq1(old[index])
                if (score := ratio_if_at_least(matcher, best)) > best:
                    partner, best = index, score
            if partner is not None:
                yield from _replacement(old[old_done:partner], new[new_done:position])
                matcher.set_seq1(old[partner])
                yield from _edit(matcher)
                old_done, new_done = partner + 1, position + 1
        yield from _replacement(old[old_done:], new[new_done:])


def ndiff(
    a: list[str],
    b: list[str],
    linejunk: Callable[[str], bool] | None = None,
    charjunk: Callable[[str], bool] | None = IS_CHARACTER_JUNK,
) -> Iterator[str]:
    """The delta that a `Differ` writes."""
    return Differ(linejunk, charjunk).compare(a, b)


def restore(delta: Iterable[str], which: int) -> Iterator[str]:
    """Yields the lines of the first or the second input of `ndiff`."""
    if int(which) not in (1, 2):
        raise ValueError(f"unknown delta choice (must be 1 or 2): {which!r}")
    marks = "  ", "- " if int(which) == 1 else "+ "
    yield from (line[2:] for line in delta if line[:2] in marks)


# --- Patches ---


def _hunks(a: list[str], b: list[str], context: int, *labels: str) -> list[list[tuple]]:
    for lines in a, b:
        if lines and not isinstance(lines[0], str):
            raise TypeError(
                f"lines to compare must be str, not {type(lines[0]).__name__} ({lines[0]!r})"
            )
    for lines in a, b:
        if isinstance(lines, str):
            raise TypeError(f"input must be a sequence of strings, not {type(lines).__name__}")
    for label in labels:
        if not isinstance(label, str):
            raise TypeError(f"all arguments must be str, not: {label!r}")
    return list(SequenceMatcher(None, a, b).get_grouped_opcodes(context))


def _heading(mark: str, name: str, date: str) -> str:
    return f"{mark} {name}\t{date}" if date else f"{mark} {name}"


def _start_and_count(start: int, stop: int) -> str:
    return str(stop) if stop - start == 1 else f"{min(start + 1, stop)},{stop - start}"


def _first_and_last(start: int, stop: int) -> str:
    return str(stop) if stop - start <= 1 else f"{start + 1},{stop}"


def unified_diff(
    a: list[str],
    b: list[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    """Yields a patch in the format of `diff -u`, with `n` lines of context."""
    if hunks := _hunks(a, b, n, fromfile, tofile, fromfiledate, tofiledate, lineterm):
        yield _heading("---", fromfile, fromfiledate) + lineterm
        yield _heading("+++", tofile, tofiledate) + lineterm
    for hunk in hunks:
        old = _start_and_count(hunk[0][1], hunk[-1][2])
        new = _start_and_count(hunk[0][3], hunk[-1][4])
        yield f"@@ -{old} +{new} @@{lineterm}"
        for tag, i1, i2, j1, j2 in hunk:
            if tag == "equal":
                yield from _marked(" ", a[i1:i2])
            else:
                yield from _marked("-", a[i1:i2]) + _marked("+", b[j1:j2])


def _context_side(lines: list[str], steps: list[tuple[str, int, int]]) -> Iterator[str]:
    """One file's half of a hunk, which is left out if nothing in it changes."""
    marks = {"equal": "  ", "replace": "! ", "delete": "- ", "insert": "+ "}
    if any(tag != "equal" and start < stop for tag, start, stop in steps):
        for tag, start, stop in steps:
            yield from _marked(marks[tag], lines[start:stop])


def context_diff(
    a: list[str],
    b: list[str],
    fromfile: str = "",
    tofile: str = "",
    fromfiledate: str = "",
    tofiledate: str = "",
    n: int = 3,
    lineterm: str = "\n",
) -> Iterator[str]:
    """Yields a patch in the format of `diff -c`, with `n` lines of context."""
    if hunks := _hunks(a, b, n, fromfile, tofile, fromfiledate, tofiledate, lineterm):
        yield _heading("***", fromfile, fromfiledate) + lineterm
        yield _heading("---", tofile, tofiledate) + lineterm
    for hunk in hunks:
        yield "*" * 15 + lineterm
        yield f"*** {_first_and_last(hunk[0][1], hunk[-1][2])} ****{lineterm}"
        yield from _context_side(a, [step[:3] for step in hunk])
        yield f"--- {_first_and_last(hunk[0][3], hunk[-1][4])} ----{lineterm}"
        yield from _context_side(b, [(step[0], *step[3:]) for step in hunk])


def _as_text(data: bytes) -> str:
    if not isinstance(data, (bytes, bytearray)):
        raise TypeError(f"all arguments must be bytes, not {type(data).__name__} ({data!r})")
    return data.decode("ascii", "surrogateescape")


def diff_bytes(
    dfunc: object,
    a: list[bytes],
    b: list[bytes],
    fromfile: bytes = b"",
    tofile: bytes = b"",
    fromfiledate: bytes = b"",
    tofiledate: bytes = b"",
    n: int = 3,
    lineterm: bytes = b"\n",
) -> object:
    """`unified_diff` or `context_diff` for lines of bytes in any encoding."""
    old, new = list(map(_as_text, a)), list(map(_as_text, b))
    labels = map(_as_text, (fromfile, tofile, fromfiledate, tofiledate))
    for line in dfunc(old, new, *labels, n, _as_text(lineterm)):
        yield line.encode("ascii", "surrogateescape")
