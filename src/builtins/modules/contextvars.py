"""Variables that have a value of their own in each asyncio task."""

from _core import MISSING
from _prelude.contexts import holder, switch
from _prelude.generic import GenericAlias
from _prelude.stops import protect, unprotect

__all__ = ["Context", "ContextVar", "Token", "copy_context"]


class Context:
    __module__ = "_contextvars"
    __slots__ = ("_decimal", "_is_entered", "_values")
    __hash__ = None

    def __init__(self) -> None:
        self._values = {}
        self._is_entered = False
        self._decimal = None

    def run(self, function: object, /, *args: object, **kwargs: object) -> object:
        if self._is_entered:
            raise RuntimeError(f"cannot enter context: {self!r} is already entered")
        owner = holder()
        saved = protect(owner, "_context"), protect(self, "_is_entered")
        outer = switch(owner, self)
        self._is_entered = True
        try:
            return function(*args, **kwargs)
        finally:
            switch(owner, outer)
            self._is_entered = False
            for each in saved:
                unprotect(each)

    def copy(self) -> Context:
        twin = Context()
        twin._values = self._values.copy()
        twin._decimal = self._decimal
        return twin

    def __getitem__(self, key: ContextVar) -> object:
        return self._values[_checked(key)]

    def __contains__(self, key: ContextVar) -> bool:
        return _checked(key) in self._values

    def __iter__(self) -> object:
        return iter(list(self._values))

    def __len__(self) -> int:
        return len(self._values)

    def __eq__(self, other: object) -> bool:
        return self._values == other._values if type(other) is Context else NotImplemented

    def get(self, key: ContextVar, default: object = None, /) -> object:
        return self._values.get(_checked(key), default)

    def keys(self) -> object:
        return self._values.copy().keys()

    def values(self) -> object:
        return self._values.copy().values()

    def items(self) -> object:
        return self._values.copy().items()


def _checked(key: object) -> ContextVar:
    if type(key) is not ContextVar:
        raise TypeError(f"a ContextVar key was expected, got {key!r}")
    return key


def _current() -> Context:
    owner = holder()
    if owner._context is None:
        owner._context = Context()
    return owner._context


def copy_context() -> Context:
    return _current().copy()


class ContextVar:
    __module__ = "_contextvars"
    __slots__ = ("_default", "_name")
    __class_getitem__ = classmethod(GenericAlias)

    def __init__(self, name: str, /, *, default: object = MISSING) -> None:
        if not isinstance(name, str):
            raise TypeError("context variable name must be a str")
        self._name = name
        self._default = default

    def __repr__(self) -> str:
        default = "" if self._default is MISSING else f" default={self._default!r}"
        return f"<ContextVar name={self._name!r}{default} at {id(self):#x}>"

    @property
    def name(self) -> str:
        return self._name

    def get(self, default: object = MISSING, /) -> object:
        values = _current()._values
        if self in values:
            return values[self]
        if default is MISSING and self._default is MISSING:
            raise LookupError(self)
        return self._default if default is MISSING else default

    def set(self, value: object, /) -> Token:
        context = _current()
        token = object.__new__(Token)
        token.var, token.old_value = self, context.get(self, Token.MISSING)
        token._context, token._is_used = context, False
        context._values[self] = value
        return token

    def reset(self, token: Token, /) -> None:
        if type(token) is not Token:
            raise TypeError(f"expected an instance of Token, got {token!r}")
        if token._is_used:
            raise RuntimeError(f"{token!r} has already been used once")
        if token.var is not self:
            raise ValueError(f"{token!r} was created by a different ContextVar")
        if token._context is not _current():
            raise ValueError(f"{token!r} was created in a different Context")
        token._is_used = True
        if token.old_value is Token.MISSING:
            del token._context._values[self]
        else:
            token._context._values[self] = token.old_value


class _NoValue:
    def __repr__(self) -> str:
        return "<Token.MISSING>"


class Token:
    """Undoes one `ContextVar.set()`."""

    __module__ = "_contextvars"
    __slots__ = ("_context", "_is_used", "old_value", "var")
    __class_getitem__ = classmethod(GenericAlias)
    __hash__ = None
    MISSING = _NoValue()

    def __init__(self, *args: object, **kwargs: object) -> None:
        raise RuntimeError("Tokens can only be created by ContextVars")

    def __repr__(self) -> str:
        return f"<Token{' used' if self._is_used else ''} var={self.var!r} at {id(self):#x}>"

    def __enter__(self) -> Token:  # noqa: PYI034
        return self

    def __exit__(self, *exc_info: object) -> None:
        self.var.reset(self)
