"""Sets of ASCII characters, $-templates, and a str.format() that can be customised."""

from _prelude.text import convert_field, expand_fields, follow_accessors
from _text import parse_braces, parse_field_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping, Sequence
    from typing import Any

__all__ = [
    "Formatter",
    "Template",
    "ascii_letters",
    "ascii_lowercase",
    "ascii_uppercase",
    "capwords",
    "digits",
    "hexdigits",
    "octdigits",
    "printable",
    "punctuation",
    "whitespace",
]

ascii_lowercase = "abcdefghijklmnopqrstuvwxyz"
ascii_uppercase = ascii_lowercase.upper()
ascii_letters = ascii_lowercase + ascii_uppercase
digits = "0123456789"
hexdigits = digits + "abcdefABCDEF"
octdigits = digits[:8]
punctuation = "".join([chr(point) for point in range(33, 127) if not chr(point).isalnum()])
whitespace = " \t\n\r\v\f"
printable = digits + ascii_letters + punctuation + whitespace


def capwords(s: str, sep: str | None = None) -> str:
    return (sep or " ").join([word.capitalize() for word in s.split(sep)])


class _PlaceholderPattern:
    """Template.pattern, compiled from the attributes of whichever class it is asked of."""

    def __get__(self, instance: object, owner: Any) -> Any:
        import re

        name = owner.idpattern
        forms = [
            f"(?P<escaped>{re.escape(owner.delimiter)})",
            f"(?P<named>{name})",
            rf"\{{(?P<braced>{owner.braceidpattern or name})\}}",
            "(?P<invalid>)",
        ]
        return owner._compile(f"{re.escape(owner.delimiter)}(?:{'|'.join(forms)})")


class Template:
    """Text with $name and ${name} placeholders."""

    delimiter = "$"
    idpattern = "(?a:[_a-z][_a-z0-9]*)"
    braceidpattern = None
    flags = None
    pattern = _PlaceholderPattern()

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if isinstance(cls.__dict__.get("pattern"), str):
            cls.pattern = cls._compile(cls.pattern)

    @classmethod
    def _compile(cls, source: str) -> Any:
        import re

        return re.compile(source, re.VERBOSE | (re.IGNORECASE if cls.flags is None else cls.flags))

    def __init__(self, template: str) -> None:
        self.template = template

    def substitute(self, mapping: Mapping[str, object] = {}, /, **kws: object) -> str:
        return self._fill(mapping, kws, forgiving=False)

    def safe_substitute(self, mapping: Mapping[str, object] = {}, /, **kws: object) -> str:
        return self._fill(mapping, kws, forgiving=True)

    def is_valid(self) -> bool:
        return all(match["invalid"] is None for match in self.pattern.finditer(self.template))

    def get_identifiers(self) -> list[str]:
        names = [
            match["named"] or match["braced"] for match in self.pattern.finditer(self.template)
        ]
        return list(dict.fromkeys(filter(None, names)))

    def _fill(self, mapping: Mapping[str, object], keywords: dict, forgiving: bool) -> str:
        def replacement(match: Any) -> str:
            if name := match["named"] or match["braced"]:
                try:
                    return str(keywords[name] if name in keywords else mapping[name])
                except KeyError:
                    if not forgiving:
                        raise
            elif match["escaped"] is not None:
                return self.delimiter
            elif not forgiving:
                before = self.template[: match.start("invalid")].splitlines(True) or [" "]
                where = f"line {len(before)}, col {len(before[-1])}"
                raise ValueError(f"Invalid placeholder in string: {where}")
            return match[0]

        return self.pattern.sub(replacement, self.template)


class Formatter:
    """str.format(), in steps that a subclass may override."""

    def format(self, format_string: str, /, *args: object, **kwargs: object) -> str:
        return self.vformat(format_string, args, kwargs)

    def vformat(self, format_string: str, args: Sequence, kwargs: Mapping) -> str:
        used = set()

        def get_field(name: str) -> object:
            value, key = self.get_field(name, args, kwargs)
            used.add(key)
            return value

        text = expand_fields(
            format_string, self.parse, get_field, self.convert_field, self.format_field
        )
        self.check_unused_args(used, args, kwargs)
        return text

    def parse(self, format_string: str) -> Iterator[tuple[str, str | None, str | None, str | None]]:
        return iter(parse_braces(format_string))

    def get_field(self, field_name: str, args: Sequence, kwargs: Mapping) -> tuple[object, object]:
        first, accessors = parse_field_name(field_name)
        return follow_accessors(self.get_value(first, args, kwargs), accessors), first

    def get_value(self, key: int | str, args: Sequence, kwargs: Mapping) -> object:
        return args[key] if isinstance(key, int) else kwargs[key]

    def convert_field(self, value: object, conversion: str | None) -> object:
        return convert_field(value, conversion)

    def format_field(self, value: object, format_spec: str) -> str:
        return format(value, format_spec)

    def check_unused_args(self, used_args: set, args: Sequence, kwargs: Mapping) -> None:
        """For a subclass that wants to refuse arguments that no field used."""
