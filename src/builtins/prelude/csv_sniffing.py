"""The guesses of csv.Sniffer."""

import re

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_FLAGS = re.DOTALL | re.MULTILINE
_DELIMITER = r"""(?P<delimiter>[^\w\n"'])(?P<space> ?)"""
_QUOTED = r"""(?P<quote>["'])(?:(?P=quote){2}|(?!(?P=quote)).)*+(?P=quote)"""
_LINE_START = r"(?:^|\n)"
_LINE_END = r"(?:$|\n)"
# Where a quoted field may stand, from the most telling to the least.
_SURROUNDINGS = (
    (_DELIMITER, "(?P=delimiter)"),
    (_LINE_START, _DELIMITER),
    (_DELIMITER, _LINE_END),
    (_LINE_START, _LINE_END),
)
_LINES_PER_ROUND = 10
_RECORDS_COMPARED = 21


def guess_options(sample: str, allowed: str | None, preferred: list[str]) -> dict:
    """The delimiter is empty when there is no telling what it is."""
    sample = sample.replace("\r\n", "\n").replace("\r", "\n")
    quote, delimiter, spaced = _guess_from_quotes(sample, allowed)
    doubled = bool(quote) and _has_doubled_quote(sample, quote, delimiter)
    if not delimiter:
        lines = [line for line in sample.split("\n") if line]
        delimiter = _guess_from_counts(lines, allowed, preferred)
        spaced = bool(delimiter) and lines[0].count(delimiter) == lines[0].count(delimiter + " ")
    return {
        "delimiter": delimiter,
        "quotechar": quote or '"',
        "doublequote": doubled,
        "skipinitialspace": spaced,
    }


def _commonest(items: list) -> tuple:
    """The first of the items that occur most often, and how often that is."""
    counts = {}
    for item in items:
        counts[item] = counts.get(item, 0) + 1
    return max(counts.items(), key=lambda entry: entry[1], default=("", 0))


def _guess_from_quotes(sample: str, allowed: str | None) -> tuple[str, str, bool]:
    """The quote, the delimiter beside it, and whether a space always follows that."""
    for before, after in _SURROUNDINGS:
        found = [m.groupdict() for m in re.finditer(before + _QUOTED + after, sample, _FLAGS)]
        if found:
            break
    quote, _ = _commonest([field["quote"] for field in found])
    delimited = [field for field in found if "delimiter" in field]
    delimiter, count = _commonest(
        [f["delimiter"] for f in delimited if allowed is None or f["delimiter"] in allowed]
    )
    return quote, delimiter, count == sum(1 for field in delimited if field["space"])


def _has_doubled_quote(sample: str, quote: str, delimiter: str) -> bool:
    """Whether some field has a third quote between its outer two."""
    edge = re.escape(delimiter)
    three_quotes = rf"[^{edge}\n]*".join([quote] * 3)
    return bool(re.search(rf"(?:{edge}|^)\W*{three_quotes}\W*(?:{edge}|$)", sample, re.MULTILINE))


def _guess_from_counts(lines: list[str], allowed: str | None, preferred: list[str]) -> str:
    """A delimiter is an ASCII character that nearly every line has equally often."""
    for end in range(_LINES_PER_ROUND, len(lines) + _LINES_PER_ROUND, _LINES_PER_ROUND):
        if candidates := _steadiest(lines[:end], allowed):
            favoured = [character for character in preferred if character in candidates]
            return favoured[0] if favoured else max(candidates, key=candidates.get)
    return ""


def _steadiest(lines: list[str], allowed: str | None) -> dict[str, tuple]:
    """The characters whose count varies least from line to line, each with its rank."""
    ranks = {}
    for character in set("".join(lines)):
        if character < "\x7f" and (allowed is None or character in allowed):
            usual, agreeing = _commonest([line.count(character) for line in lines])
            if usual > 0:
                ranks[character] = (usual, 2 * agreeing - len(lines), character)
    for percent in range(100, 90, -1):
        steady = {key: rank for key, rank in ranks.items() if rank[1] * 100 >= percent * len(lines)}
        if steady:
            return steady
    return {}


def _shape(field: str) -> int | str:
    try:
        complex(field)
    except ValueError:
        return len(field)
    return "number"


def first_is_header(records: Iterator[list[str]]) -> bool:
    """Each column of numbers, or of texts of one length, votes on whether its top is unlike it."""
    header = next(records)
    body = [row for _, row in zip(range(_RECORDS_COMPARED), records) if len(row) == len(header)]
    votes = 0
    for column, title in enumerate(header):
        shapes = {_shape(row[column]) for row in body}
        if len(shapes) <= 1:
            votes += -1 if shapes & {_shape(title), len(title)} else 1
    return votes > 0
