"""Escaping text for HTML, and undoing it."""

from html._references import expand

__all__ = ["escape", "unescape"]


def escape(s: str, quote: bool = True) -> str:
    """Makes text safe inside an element, and with `quote` also inside a quoted attribute."""
    text = s.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return text.replace('"', "&quot;").replace("'", "&#x27;") if quote else text


def unescape(s: str) -> str:
    """Replaces named and numeric character references by their characters, as browsers do."""
    return expand(s, in_attribute=False)
