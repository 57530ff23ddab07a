"""The classes that namedtuple() makes."""

from _collections import TupleField, new_record
from keyword import iskeyword

from _core import unwrap

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable


def checked_names(typename: str, names: list[str], rename: bool) -> tuple[str, ...]:
    if rename:
        first = {name: index for index, name in reversed(list(enumerate(names)))}
        names = [
            f"_{index}"
            if not name.isidentifier() or iskeyword(name) or name[0] == "_" or first[name] < index
            else name
            for index, name in enumerate(names)
        ]
    for name in (typename, *names):
        # The names go into source text, so a subclass of str has no say in this.
        if not str.isidentifier(name):
            raise ValueError(f"Type names and field names must be valid identifiers: {name!r}")
        if iskeyword(name):
            raise ValueError(f"Type names and field names cannot be a keyword: {name!r}")
    seen = set()
    for name in names:
        if name[0] == "_" and not rename:
            raise ValueError(f"Field names cannot start with an underscore: {name!r}")
        if name in seen:
            raise ValueError(f"Encountered duplicate field name: {name!r}")
        seen.add(name)
    return tuple(names)


def compile_constructor(typename: str, parameters: str, defaults: tuple) -> Callable:
    """A real function, so that calls bind, fail and run as fast as any other."""
    scope = {"_new": new_record, "__name__": f"namedtuple_{typename}", "__generated__": True}
    constructor = eval(f"lambda _cls, {parameters}: _new(_cls, ({parameters}))", scope)
    constructor.__name__ = "__new__"
    constructor.__qualname__ = f"{typename}.__new__"
    constructor.__doc__ = f"Create new instance of {typename}({parameters})"
    constructor.__defaults__ = defaults or None
    return constructor


def make_record_type(
    typename: str,
    field_names: str | Iterable[str],
    rename: bool,
    defaults: Iterable | None,
    module: str,
) -> type:
    if isinstance(field_names, str):
        field_names = field_names.replace(",", " ").split()
    typename = str(typename)
    names = checked_names(typename, [str(name) for name in field_names], rename)
    defaults = () if defaults is None else tuple(defaults)
    if len(defaults) > len(names):
        raise TypeError("Got more default values than field names")
    parameters = ", ".join(names) + ("," if len(names) == 1 else "")

    def _make(cls: type, iterable: Iterable) -> tuple:
        items = tuple(iterable)
        if len(items) != len(names):
            raise TypeError(f"Expected {len(names)} arguments, got {len(items)}")
        return new_record(cls, items)

    def _replace(self: tuple, /, **changes: object) -> tuple:
        result = self._make([changes.pop(name, item) for name, item in zip(names, self)])
        if changes:
            raise TypeError(f"Got unexpected field names: {list(changes)!r}")
        return result

    def _asdict(self: tuple) -> dict:
        return dict(zip(self._fields, self))

    def __repr__(self: tuple) -> str:
        fields = [f"{name}={item!r}" for name, item in zip(names, unwrap(self))]
        return f"{type(self).__name__}({', '.join(fields)})"

    def __getnewargs__(self: tuple) -> tuple:
        return tuple(self)

    for method in (_make, _replace, _asdict, __repr__, __getnewargs__):
        method.__qualname__ = f"{typename}.{method.__name__}"
    namespace = {
        "__doc__": f"{typename}({parameters})",
        "__slots__": (),
        "_fields": names,
        "_field_defaults": dict(zip(names[len(names) - len(defaults) :], defaults)),
        "__new__": compile_constructor(typename, parameters, defaults),
        "_make": classmethod(_make),
        "__replace__": _replace,
        "_replace": _replace,
        "__repr__": __repr__,
        "_asdict": _asdict,
        "__getnewargs__": __getnewargs__,
        "__match_args__": names,
    }
    for index, name in enumerate(names):
        namespace[name] = TupleField(index, f"Alias for field number {index}")
    namespace["__module__"] = module
    return type(typename, (tuple,), namespace)
