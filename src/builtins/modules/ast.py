"""literal_eval(). There are no syntax trees."""

from _core import hint, no_attribute
from _literals import check_literal

__all__ = ["literal_eval"]


def literal_eval(node_or_string: str) -> object:
    """The value of source that has only literals, and displays of them."""
    if not isinstance(node_or_string, str):
        raise ValueError(f"malformed node or string: {node_or_string!r}")  # noqa: TRY004
    text = str.lstrip(node_or_string, " \t")
    if not check_literal(text):
        compile(text, "<unknown>", "eval")  # for the SyntaxError's place and words
        raise SyntaxError("invalid syntax")
    return eval(text, {"__builtins__": {"set": set}})


def __getattr__(name: str) -> object:
    error = no_attribute("ast", name)
    raise hint(error, "There are no syntax trees here: ast has only literal_eval.")
