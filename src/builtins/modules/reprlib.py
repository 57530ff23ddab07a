"""Reprs with a bound on their size."""

from itertools import islice

from _core import no_attribute, state
from _host import cell_state

__all__ = ["Repr", "aRepr", "recursive_repr", "repr"]  # noqa: F822

# The module that a type must come from to count as the builtin of its name.
_HOMES = {
    **dict.fromkeys(("tuple", "list", "set", "frozenset", "dict", "str", "int"), "builtins"),
    "array": "array",
    "deque": "collections",
}


def recursive_repr(fillvalue: str = "...") -> object:
    """Makes a `__repr__` give `fillvalue` when it is called from within itself."""
    from functools import wraps

    def decorate(method: object) -> object:
        @wraps(method)
        def guarded(self: object) -> str:
            # The cell's state, so that a stop leaves nothing under way.
            under_way = cell_state().setdefault(guarded, set())
            if id(self) in under_way:
                return fillvalue
            under_way.add(id(self))
            try:
                return method(self)
            finally:
                under_way.remove(id(self))

        return guarded

    return decorate


def _in_order(items: object) -> list:
    try:
        return sorted(items)
    except Exception:  # noqa: BLE001 - any order will do for what has none
        return list(items)


class Repr:
    def __init__(
        self,
        *,
        maxlevel: int = 6,
        maxtuple: int = 6,
        maxlist: int = 6,
        maxarray: int = 5,
        maxdict: int = 4,
        maxset: int = 6,
        maxfrozenset: int = 6,
        maxdeque: int = 6,
        maxstring: int = 30,
        maxlong: int = 40,
        maxother: int = 30,
        fillvalue: str = "...",
        indent: int | str | None = None,
    ) -> None:
        self.maxlevel = maxlevel
        self.maxtuple = maxtuple
        self.maxlist = maxlist
        self.maxarray = maxarray
        self.maxdict = maxdict
        self.maxset = maxset
        self.maxfrozenset = maxfrozenset
        self.maxdeque = maxdeque
        self.maxstring = maxstring
        self.maxlong = maxlong
        self.maxother = maxother
        self.fillvalue = fillvalue
        self.indent = indent

    def repr(self, x: object) -> str:
        return self.repr1(x, self.maxlevel)

    def repr1(self, x: object, level: int) -> str:
        name, module = type(x).__name__, type(x).__module__
        method = getattr(self, f"repr_{'_'.join(name.split())}", None)
        if method is None or _HOMES.get(name, module) != module:
            method = self.repr_instance
        return method(x, level)

    def _enclose(
        self, items: object, level: int, most: int, left: str, right: str, show: object = None
    ) -> str:
        if level <= 0 and items:
            return f"{left}{self.fillvalue}{right.lstrip(',')}"
        pieces = [(show or self.repr1)(item, level - 1) for item in islice(items, most)]
        if len(items) > most:
            pieces.append(self.fillvalue)
        if self.indent is None or not pieces:
            return f"{left}{', '.join(pieces)}{right}"
        if isinstance(self.indent, int) and self.indent < 0:
            raise ValueError(f"Repr.indent cannot be negative int (was {self.indent!r})")
        step = " " * self.indent if isinstance(self.indent, int) else self.indent
        margin = "\n" + step * (self.maxlevel - level)
        lines = "".join([f"{margin}{step}{piece}," for piece in pieces])
        return f"{left}{lines}{margin}{right.lstrip(',')}"

    def _shorten(self, text: str, most: int) -> str:
        if len(text) <= most:
            return text
        kept = max(most - 3, 0)
        return text[: kept // 2] + self.fillvalue + text[len(text) - (kept - kept // 2) :]

    def repr_tuple(self, x: tuple, level: int) -> str:
        return self._enclose(x, level, self.maxtuple, "(", ",)" if len(x) == 1 else ")")

    def repr_list(self, x: list, level: int) -> str:
        return self._enclose(x, level, self.maxlist, "[", "]")

    def repr_array(self, x: object, level: int) -> str:
        left = f"array('{x.typecode}', ["
        return self._enclose(x, level, self.maxarray, left, "])") if x else repr(x)

    def repr_set(self, x: set, level: int) -> str:
        return self._enclose(_in_order(x), level, self.maxset, "{", "}") if x else "set()"

    def repr_frozenset(self, x: frozenset, level: int) -> str:
        if not x:
            return "frozenset()"
        return self._enclose(_in_order(x), level, self.maxfrozenset, "frozenset({", "})")

    def repr_deque(self, x: object, level: int) -> str:
        return self._enclose(x, level, self.maxdeque, "deque([", "])")

    def repr_dict(self, x: dict, level: int) -> str:
        def entry(key: object, inner: int) -> str:
            return f"{self.repr1(key, inner)}: {self.repr1(x[key], inner)}"

        return self._enclose(_in_order(x), level, self.maxdict, "{", "}", entry)

    def repr_str(self, x: str, level: int) -> str:
        most = self.maxstring
        return self._shorten(repr(x if len(x) <= 2 * most else x[:most] + x[-most:]), most)

    def repr_int(self, x: int, level: int) -> str:
        return self.repr_instance(x, level, self.maxlong)

    def repr_instance(self, x: object, level: int, most: int | None = None) -> str:
        try:
            return self._shorten(repr(x), self.maxother if most is None else most)
        except Exception:  # noqa: BLE001
            return f"<{type(x).__name__} instance at {id(x):#x}>"


def _shared() -> Repr:
    own = state(Repr)
    return own.get("shared") or own.setdefault("shared", Repr())


def __getattr__(name: str) -> object:
    # Scripts change its limits, so each sandbox has its own.
    if name == "aRepr":
        return _shared()
    if name == "repr":
        return _shared().repr
    raise no_attribute("reprlib", name)
