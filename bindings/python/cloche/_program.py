"""Source that is compiled once."""

from cloche import _native


class Program:
    """Compiled source: immutable, thread-safe and picklable, and accepted wherever source is."""

    __module__ = "cloche"  # as pickles name it
    __slots__ = ("_compiled", "_source")

    def __init__(self, code: str | bytes, /) -> None:
        if not isinstance(code, (str, bytes)):
            raise TypeError(f"code must be str or bytes, not {type(code).__name__}")
        self._source = code
        self._compiled = _native.compile(code)

    @property
    def source(self) -> str | bytes:
        """What it was compiled from."""
        return self._source

    def __reduce__(self) -> tuple[type["Program"], tuple[str | bytes]]:
        return Program, (self._source,)

    def __repr__(self) -> str:
        return f"<Program {self._source[:60]!r}{'...' if len(self._source) > 60 else ''}>"


def compile(code: str | bytes) -> Program:
    """Compiles a script. Raises SyntaxError."""
    return Program(code)
