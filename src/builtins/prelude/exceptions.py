"""The methods of exceptions that may run guest code."""


def represent(self: BaseException) -> str:
    return f"{type(self).__name__}({', '.join([repr(argument) for argument in self.args])})"


def add_note(self: BaseException, note: str) -> None:
    if not isinstance(note, str):
        raise TypeError(f"add_note() argument must be str, not {type(note).__name__}")
    if not hasattr(self, "__notes__"):
        self.__notes__ = []
    if not isinstance(self.__notes__, list):
        raise TypeError("Cannot add note: __notes__ is not a list")
    self.__notes__.append(note)


def reduce(self: BaseException) -> tuple:
    args = self.args
    if isinstance(self, OSError) and len(args) == 2 and self.filename is not None:
        args += (
            (self.filename,) if self.filename2 is None else (self.filename, None, self.filename2)
        )
    return (type(self), args, self.__dict__) if self.__dict__ else (type(self), args)


def set_state(self: BaseException, state: dict | None) -> None:
    if state is None:
        return
    if not isinstance(state, dict):
        raise TypeError("state is not a dictionary")
    for name, value in state.items():
        setattr(self, name, value)


def describe_os_error(self: OSError) -> str:
    if self.filename is not None:
        target = "" if self.filename2 is None else f" -> {self.filename2!r}"
        return f"[Errno {self.errno!s}] {self.strerror!s}: {self.filename!r}{target}"
    if 2 <= len(self.args) <= 5 or (self.errno is not None and self.strerror is not None):
        return f"[Errno {self.errno!s}] {self.strerror!s}"
    return BaseException.__str__(self)


def describe_syntax_error(self: SyntaxError) -> str:
    place = []
    if isinstance(self.filename, str):
        place.append(self.filename.rpartition("/")[2])
    if type(self.lineno) is int:
        place.append(f"line {self.lineno}")
    return f"{self.msg!s} ({', '.join(place)})" if place else str(self.msg)


def describe_unicode_error(self: UnicodeError) -> str:
    if self.object is None:
        return BaseException.__str__(self)
    decoding = isinstance(self, UnicodeDecodeError)
    if isinstance(self, UnicodeTranslateError):
        action = "can't translate"
    else:
        action = f"'{self.encoding}' codec can't {'decode' if decoding else 'encode'}"
    if self.end != self.start + 1 or not 0 <= self.start < len(self.object):
        what = "bytes" if decoding else "characters"
        return f"{action} {what} in position {self.start}-{self.end - 1}: {self.reason}"
    unit = self.object[self.start]
    what = f"byte 0x{unit:02x}" if decoding else f"character '{_escape(ord(unit))}'"
    return f"{action} {what} in position {self.start}: {self.reason}"


def _escape(point: int) -> str:
    if point <= 0xFF:
        return f"\\x{point:02x}"
    return f"\\u{point:04x}" if point <= 0xFFFF else f"\\U{point:08x}"
