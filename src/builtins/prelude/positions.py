"""Positions in text, for the messages of parsers."""


def line_and_column(text: str | bytes, position: int) -> tuple[int, int]:
    """Both count from 1."""
    before = text[:position]
    newline = "\n" if isinstance(text, str) else b"\n"
    return before.count(newline) + 1, position - before.rfind(newline)
