"""The named character references of HTML."""

from html._table import HTML4, HTML5

__all__ = ["codepoint2name", "entitydefs", "html5", "name2codepoint"]


def _unpack(table: str) -> dict[str, str]:
    entities = {}
    for word in table.split():
        points, names = word.split(":")
        text = "".join([chr(int(point, 16)) for point in points.split(",")])
        for name in names.split(","):
            entities[name] = text
    return entities


html5 = _unpack(HTML5)
entitydefs = _unpack(HTML4)
name2codepoint = {name: ord(char) for name, char in entitydefs.items()}
codepoint2name = {point: name for name, point in name2codepoint.items()}
