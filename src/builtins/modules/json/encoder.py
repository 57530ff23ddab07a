"""Values to JSON text."""

from _json import encode_basestring, encode_basestring_ascii

from _prelude.json import not_serializable, usual_separators, write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator

__all__ = ["JSONEncoder", "encode_basestring", "encode_basestring_ascii"]


class JSONEncoder:
    item_separator, key_separator = usual_separators(None)

    def __init__(
        self,
        *,
        skipkeys: bool = False,
        ensure_ascii: bool = True,
        check_circular: bool = True,
        allow_nan: bool = True,
        sort_keys: bool = False,
        indent: int | str | None = None,
        separators: tuple[str, str] | None = None,
        default: Callable | None = None,
    ) -> None:
        self.skipkeys = skipkeys
        self.ensure_ascii = ensure_ascii
        self.check_circular = check_circular
        self.allow_nan = allow_nan
        self.sort_keys = sort_keys
        self.indent = indent
        if separators is not None:
            self.item_separator, self.key_separator = separators
        elif indent is not None:
            self.item_separator, _ = usual_separators(indent)
        if default is not None:
            self.default = default

    def default(self, o: object) -> object:
        """What to write in place of `o`, which JSON has no form for. Subclasses override it."""
        not_serializable(o)

    def encode(self, o: object) -> str:
        return "".join(self.iterencode(o, _one_shot=True))

    def iterencode(self, o: object, _one_shot: bool = False) -> Iterator[str]:
        """Yields the text of `o`, in one piece."""
        yield write(
            o,
            self.default,
            self.indent,
            (self.item_separator, self.key_separator),
            self.skipkeys,
            self.ensure_ascii,
            self.check_circular,
            self.allow_nan,
            self.sort_keys,
        )
