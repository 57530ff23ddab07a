"""A tolerant HTML tokenizer that reports what it finds to the methods of a subclass."""

import re
from html._references import expand

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = ["HTMLParser"]

_TAG_NAME = re.compile(r"[a-zA-Z][^\t\n\f\r />]*")
# What follows a tag's name or one of its attributes: the end of the tag, or another attribute.
_TAG_STEP = re.compile(
    r"""(?P<gap> [\t\n\f\r /]* )
    (?: > | (?P<name> [^\t\n\f\r />] [^\t\n\f\r />=]* )
            (?: [\t\n\f\r ]* = [\t\n\f\r ]* (?P<value> "[^"]*"? | '[^']*'? | [^\t\n\f\r >]* ) )? )""",
    re.VERBOSE,
)
_COMMENT_END = re.compile(r"--!?>")
_MARKUP_OR_REFERENCE = re.compile(r"[<&]")
_REFERENCE = re.compile(r"&(?:#([0-9]+|[xX][0-9a-fA-F]+)|([a-zA-Z][-.a-zA-Z0-9]*));?")
_UNFINISHED_REFERENCE = re.compile(r"&[^\s;&]{0,33}\Z")

# What a reader gives when the construct goes on beyond the input so far.
_UNFINISHED = -1


class HTMLParser:
    """Override the `handle_*` methods, then `feed` it text and `close` it."""

    CDATA_CONTENT_ELEMENTS = ("script", "style", "xmp", "iframe", "noembed", "noframes")
    RCDATA_CONTENT_ELEMENTS = ("textarea", "title")

    def __init__(self, *, convert_charrefs: bool = True, scripting: bool = False) -> None:
        self.convert_charrefs = convert_charrefs
        self.scripting = scripting
        self.reset()

    def reset(self) -> None:
        """Forgets all input."""
        self.rawdata = ""
        self.lasttag = "???"
        self.lineno, self.offset = 1, 0
        self.__start_tag = None
        self.__is_closing = False
        self.clear_cdata_mode()

    def feed(self, data: str) -> None:
        """Reports all that is complete, and keeps the rest for the next call."""
        self.rawdata = self.rawdata + data
        self.__is_closing = False
        self.__run()

    def close(self) -> None:
        """Reports what is left, as at the end of a file."""
        self.__is_closing = True
        self.__run()

    def getpos(self) -> tuple[int, int]:
        """The line and column at which the current construct starts."""
        return self.lineno, self.offset

    def get_starttag_text(self) -> str | None:
        """The latest start tag, as it was written."""
        return self.__start_tag

    def set_cdata_mode(self, elem: str, *, escapable: bool = False) -> None:
        """Treats all up to the end tag of `elem` as text, with references only if `escapable`."""
        self.cdata_elem = elem.lower()
        self.__has_references = escapable

    def clear_cdata_mode(self) -> None:
        self.cdata_elem = None
        self.__has_references = True

    # --- Events ---

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """<tag name="value">, with the names in lower case."""

    def handle_endtag(self, tag: str) -> None:
        """</tag>"""

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        """<tag/>"""
        self.handle_starttag(tag, attrs)
        self.handle_endtag(tag)

    def handle_data(self, data: str) -> None:
        """Text."""

    def handle_entityref(self, name: str) -> None:
        """&name; unless `convert_charrefs` is set."""

    def handle_charref(self, name: str) -> None:
        """&#name; unless `convert_charrefs` is set."""

    def handle_comment(self, data: str) -> None:
        """<!--data-->"""

    def handle_decl(self, decl: str) -> None:
        """<!DOCTYPE ...>"""

    def handle_pi(self, data: str) -> None:
        """<?data>"""

    def unknown_decl(self, data: str) -> None:
        """<![CDATA[...]]>"""

    # --- Readers. Each reports the construct that starts at `at`, and gives its end. ---

    def __run(self) -> None:
        text, at = self.rawdata, 0
        while at < len(text) and (end := self.__read(text, at)) != _UNFINISHED:
            if breaks := text.count("\n", at, end):
                self.lineno += breaks
                self.offset = end - text.rindex("\n", at, end) - 1
            else:
                self.offset += end - at
            at = end
        self.rawdata = text[at:]

    def __read(self, text: str, at: int) -> int:
        end = self.__end_of_text(text, at)
        if end == at:
            return self.__markup(text, at) if text[at] == "<" else self.__reference(text, at)
        if end != _UNFINISHED:
            converts = self.convert_charrefs and self.__has_references
            self.handle_data(expand(text[at:end], False) if converts else text[at:end])
        return end

    def __end_of_text(self, text: str, at: int) -> int:
        stops_at_references = self.__has_references and not self.convert_charrefs
        if self.cdata_elem:
            stop = rf"</{re.escape(self.cdata_elem)}[\t\n\f\r />]" + "|&" * stops_at_references
            found = re.compile(stop, re.IGNORECASE | re.ASCII).search(text, at)
            if found and self.cdata_elem != "plaintext":
                return found.start()
            return len(text) if self.__is_closing or self.cdata_elem == "plaintext" else _UNFINISHED
        if stops_at_references:
            found = _MARKUP_OR_REFERENCE.search(text, at)
            return found.start() if found else len(text)
        if (end := text.find("<", at)) >= 0:
            return end
        may_go_on = not self.__is_closing and _UNFINISHED_REFERENCE.search(
            text, max(at, len(text) - 34)
        )
        return _UNFINISHED if may_go_on else len(text)

    def __reference(self, text: str, at: int) -> int:
        found = _REFERENCE.match(text, at)
        if found is None:
            return self.__literal(text, at, 2 if text.startswith("&#", at) else 1)
        if found.end() == len(text) and not found[0].endswith(";") and not self.__is_closing:
            return _UNFINISHED
        if found[1]:
            self.handle_charref(found[1])
        else:
            self.handle_entityref(found[2])
        return found.end()

    def __literal(self, text: str, at: int, size: int) -> int:
        """Characters that are text only because of what follows them."""
        if text[at + size : at + size + 2] in ("", "x", "X") and not self.__is_closing:
            return _UNFINISHED
        self.handle_data(text[at : at + size])
        return at + size

    def __markup(self, text: str, at: int) -> int:
        is_end_tag = text.startswith("</", at)
        if name := _TAG_NAME.match(text, at + 1 + is_end_tag):
            return self.__tag(text, at, name)
        if text.startswith("</>", at):
            return at + 3
        if text.startswith("<!--", at):
            return self.__comment(text, at + 4)
        if text.startswith("<![CDATA[", at):
            return self.__until("]]>", text, at + 3, self.unknown_decl)
        if text[at : at + 9].lower() == "<!doctype":
            return self.__until(">", text, at + 2, self.handle_decl)
        if text.startswith("<?", at):
            return self.__until(">", text, at + 2, self.handle_pi)
        if text.startswith("<!", at) or (is_end_tag and at + 2 < len(text)):
            return self.__until(">", text, at + 2, self.handle_comment)
        return self.__literal(text, at, 1 + is_end_tag)

    def __until(self, closer: str, text: str, start: int, report: Callable[[str], object]) -> int:
        end = text.find(closer, start)
        if end < 0:
            return self.__cut_short(text, text[start:], report)
        report(text[start:end])
        return end + len(closer)

    def __cut_short(self, text: str, content: str, report: Callable[[str], object]) -> int:
        if not self.__is_closing:
            return _UNFINISHED
        report(content)
        return len(text)

    def __comment(self, text: str, start: int) -> int:
        if text.startswith((">", "->"), start):
            self.handle_comment("")
            return text.index(">", start) + 1
        if found := _COMMENT_END.search(text, start):
            self.handle_comment(text[start : found.start()])
            return found.end()
        content = text[start:]
        content = (
            content[:-3] if content.endswith("--!") else content.removesuffix("-").removesuffix("-")
        )
        return self.__cut_short(text, content, self.handle_comment)

    def __tag(self, text: str, at: int, name: re.Match) -> int:
        attributes = []
        step = name
        while (step := _TAG_STEP.match(text, step.end())) and step["name"]:
            if value := step["value"]:
                value = expand(value[1:-1] if value[0] in "\"'" else value, True)
            attributes.append((step["name"].lower(), value))
        if step is None:
            return len(text) if self.__is_closing else _UNFINISHED
        tag = name[0].lower()
        if text[at + 1] == "/":
            self.handle_endtag(tag)
            self.clear_cdata_mode()
            return step.end()
        self.__start_tag, self.lasttag = text[at : step.end()], tag
        if step["gap"].endswith("/"):
            self.handle_startendtag(tag, attributes)
            return step.end()
        self.handle_starttag(tag, attributes)
        if tag in self.RCDATA_CONTENT_ELEMENTS:
            self.set_cdata_mode(tag, escapable=True)
        elif (
            tag in self.CDATA_CONTENT_ELEMENTS
            or tag == "plaintext"
            or (tag == "noscript" and self.scripting)
        ):
            self.set_cdata_mode(tag)
        return step.end()
