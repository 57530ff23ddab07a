"""What a script may know of its interpreter, and its standard streams."""

from _core import no_attribute as _no_attribute
from _core import state as _state
from _numeric import get_int_max_str_digits, set_int_max_str_digits  # noqa: F401
from _system import exception, getrecursionlimit, setrecursionlimit  # noqa: F401
from _system import write as _write


class _Info(tuple):
    __slots__ = ()

    def __getattr__(self, name: str) -> object:
        if name in self.__match_args__:
            return self[self.__match_args__.index(name)]
        raise AttributeError(f"'sys.{type(self).__name__}' object has no attribute {name!r}")

    def __repr__(self) -> str:
        fields = ", ".join([f"{name}={getattr(self, name)!r}" for name in self.__match_args__])
        return f"sys.{type(self).__name__}({fields})"


def _info(name: str, /, **fields: object) -> _Info:
    body = {"__slots__": (), "__module__": "sys", "__match_args__": tuple(fields)}
    return type(name, (_Info,), body)(fields.values())


version_info = _info("version_info", major=3, minor=14, micro=0, releaselevel="final", serial=0)
version = "3.14.0 (cloche)"
hexversion = 0x030E00F0
implementation = _info(
    "implementation", name="cloche", cache_tag=None, version=version_info, hexversion=hexversion
)
platform = "cloche"
byteorder = "little"
maxsize = 2**63 - 1
maxunicode = 0x10FFFF
float_repr_style = "short"
float_info = _info(
    "float_info",
    max=1.7976931348623157e308,
    max_exp=1024,
    max_10_exp=308,
    min=2.2250738585072014e-308,
    min_exp=-1021,
    min_10_exp=-307,
    dig=15,
    mant_dig=53,
    epsilon=2.220446049250313e-16,
    radix=2,
    rounds=1,
)
int_info = _info(
    "int_info",
    bits_per_digit=32,
    sizeof_digit=4,
    default_max_str_digits=4300,
    str_digits_check_threshold=640,
)
hash_info = _info("hash_info", width=64, modulus=2**61 - 1, inf=314159, nan=0, imag=1000003)


def __getattr__(name: str) -> object:
    # Scripts change these lists, so each sandbox has its own.
    if name in ("argv", "path"):
        return _state(__getattr__).setdefault(name, [""] if name == "argv" else [])
    raise _no_attribute("sys", name)


class _Stream:
    __slots__ = ("_number", "mode", "name")
    encoding = "utf-8"
    closed = line_buffering = write_through = False

    def __init__(self, name: str, mode: str, number: int) -> None:
        self.name = name
        self.mode = mode
        self._number = number

    def __repr__(self) -> str:
        return f"<_io.TextIOWrapper name={self.name!r} mode={self.mode!r} encoding='utf-8'>"

    def fileno(self) -> int:
        return self._number

    def isatty(self) -> bool:
        return False

    def readable(self) -> bool:
        return self.mode == "r"

    def writable(self) -> bool:
        return self.mode != "r"

    def seekable(self) -> bool:
        return False

    def flush(self) -> None:
        """Nothing is held back."""

    def reconfigure(
        self,
        *,
        encoding: str | None = None,
        errors: str | None = None,
        newline: str | None = None,
        line_buffering: object = None,
        write_through: object = None,
    ) -> None:
        if encoding is not None and encoding.lower() not in ("utf-8", "utf8", "utf_8"):
            raise ValueError("the standard streams are always UTF-8")
        if newline not in (None, "", "\n"):
            raise ValueError("the standard streams never translate newlines")
        if errors is not None or encoding is not None:
            _state(_Stream)[self._number] = errors or "strict"
        if errors not in (None, "strict"):
            import sys

            # print() goes through write() once a script has assigned the stream.
            sys.stdout = sys.stdout

    @property
    def errors(self) -> str:
        usual = "backslashreplace" if self._number == 2 else "strict"
        return _state(_Stream).get(self._number, usual)


class _Output(_Stream):
    __slots__ = ()

    def write(self, text: str, /) -> int:
        if not isinstance(text, str):
            raise TypeError(f"write() argument must be str, not {type(text).__name__}")
        if str.isascii(text):
            return _write(self._number == 2, text)
        _write(self._number == 2, str.encode(text, "utf-8", self.errors).decode())
        return len(text)

    def writelines(self, lines: object, /) -> None:
        for line in lines:
            self.write(line)

    @property
    def buffer(self) -> _BinaryOutput:
        return _BinaryOutput(self.name, "wb", self._number)


class _BinaryOutput(_Output):
    """The host takes text, so what is written must be UTF-8."""

    __slots__ = ()

    def write(self, data: bytes, /) -> int:
        if not isinstance(data, (bytes, bytearray)):
            raise TypeError(f"a bytes-like object is required, not {type(data).__name__!r}")
        _write(self._number == 2, data.decode())
        return len(data)


class _EmptyInput(_Stream):
    __slots__ = ()

    def read(self, size: int | None = -1, /) -> str:
        return ""

    readline = read

    def readlines(self, hint: int = -1, /) -> list[str]:
        return []

    def __iter__(self) -> _EmptyInput:
        return self

    def __next__(self) -> str:
        raise StopIteration

    @property
    def buffer(self) -> object:
        from io import BytesIO

        return BytesIO()


stdin = __stdin__ = _EmptyInput("<stdin>", "r", 0)
stdout = __stdout__ = _Output("<stdout>", "w", 1)
stderr = __stderr__ = _Output("<stderr>", "w", 2)


def exit(status: object = None, /) -> None:
    if status is None:
        raise SystemExit
    raise SystemExit(*status) if type(status) is tuple else SystemExit(status)


def exc_info() -> tuple:
    error = exception()
    return (None, None, None) if error is None else (type(error), error, error.__traceback__)


def intern(string: str, /) -> str:
    if not isinstance(string, str):
        raise TypeError(f"intern() argument must be str, not {type(string).__name__}")
    if type(string) is not str:
        raise TypeError("can't intern subclass of string")
    return _state(intern).setdefault(string, string)


def getdefaultencoding() -> str:
    return "utf-8"


def getsizeof(object: object, default: object = None) -> int:
    """An estimate, close to CPython's figure."""
    if hasattr(type(object), "__sizeof__"):
        return object.__sizeof__()
    if isinstance(object, int):
        return 24 + 4 * max(1, (object.bit_length() + 29) // 30)
    if isinstance(object, str) and not object.isascii():
        widest = ord(max(object))
        return 56 + (len(object) + 1) * (1 if widest < 0x100 else 2 if widest < 0x10000 else 4)
    for kind, empty, each in _SIZES:
        if isinstance(object, kind):
            return empty + (each * len(object) if each else 0)
    return 200 if hasattr(object, "gi_running") else 48


_SIZES = (
    (float, 24, 0),
    (type(None), 16, 0),
    (str, 41, 1),
    (bytes, 33, 1),
    (bytearray, 56, 1),
    (tuple, 48, 8),
    (list, 56, 8),
    (dict, 64, 40),
    ((set, frozenset), 216, 32),
)
