"""The host's functions and exception classes, as scripts see them."""

import builtins
import dataclasses
import inspect
import keyword
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

# (name, is_async, function), as the extension takes a tool.
ToolRow = tuple[str, bool, Callable[..., Any]]


@dataclasses.dataclass(frozen=True)
class Tool:
    """A function with the name that scripts call it by. See `tool`."""

    function: Callable[..., Any]
    name: str

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self.function(*args, **keywords)


def tool(function: Callable[..., Any], *, name: str | None = None) -> Tool:
    """Describes a sync or async function. A name such as "crm.find" puts it in a namespace."""
    if isinstance(function, Tool):
        return tool(function.function, name=name or function.name)
    if not callable(function):
        raise TypeError(f"a tool must be callable, not {type(function).__name__}")
    if name is None:
        name = getattr(function, "__name__", repr(function))
    if not all(part.isidentifier() and not keyword.iskeyword(part) for part in name.split(".")):
        raise ValueError(f"a script cannot call {name!r}: use cloche.tool(function, name=...)")
    return Tool(function, name)


def _is_async(function: Callable[..., Any]) -> bool:
    candidates = (function, inspect.unwrap(function), type(function).__call__)
    return any(map(inspect.iscoroutinefunction, candidates))


class Tools:
    """The functions that scripts may call.

    A tool's exception reaches the script as its nearest builtin class, or as the nearest of
    `errors`, which scripts can catch by name.
    """

    __slots__ = ("_definitions", "_errors", "_tools")

    def __init__(self, *tools: Callable[..., Any], errors: Iterable[type[Exception]] = ()) -> None:
        self._tools = tuple(map(tool, tools))
        self._errors = tuple(errors)
        for cls in self._errors:
            if not (isinstance(cls, type) and issubclass(cls, Exception)):
                raise TypeError(f"errors must hold subclasses of Exception, not {cls!r}")
        own_errors = [cls for cls in self._errors if cls.__module__ != "builtins"]
        own_errors.sort(key=lambda cls: len(cls.__mro__))
        _check_names([t.name for t in self._tools] + [cls.__name__ for cls in own_errors])
        self._definitions: tuple[tuple[ToolRow, ...], tuple[tuple[str, str], ...]] = (
            tuple((t.name, _is_async(t.function), t.function) for t in self._tools),
            tuple((cls.__name__, self._nearest(cls.__mro__[1:]).__name__) for cls in own_errors),
        )

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools)

    def __len__(self) -> int:
        return len(self._tools)

    def __repr__(self) -> str:
        return f"Tools({', '.join(t.name for t in self._tools)})"

    def _nearest(self, ancestry: Iterable[type]) -> type:
        """The first class that scripts know. Groups are left out: their members do not cross."""
        for cls in ancestry:
            is_builtin = getattr(builtins, cls.__name__, None) is cls
            is_known = not cls.__name__.endswith("Group") if is_builtin else cls in self._errors
            if is_known and issubclass(cls, Exception):
                return cls
        return Exception

    def _describe(self, error: BaseException) -> tuple[str, tuple[Any, ...]]:
        """The class and arguments that stand for a tool's exception in the script."""
        cls, args = self._nearest(type(error).__mro__), error.args
        words = type(error).__str__
        if getattr(words, "__objclass__", type(error)).__module__ != "builtins" or hasattr(
            error, "exceptions"
        ):
            args = (str(error),)
        elif isinstance(error, OSError) and len(args) == 2 and error.filename is not None:
            args += (str(error.filename),)
        return cls.__name__, args

    def _arguments_by_name(
        self, index: int, args: tuple[Any, ...], keywords: dict[str, Any]
    ) -> dict[str, Any]:
        try:
            signature = inspect.signature(self._tools[index].function)
            bound = signature.bind_partial(*args, **keywords).arguments
        except (TypeError, ValueError):
            return {"args": args, **keywords} if args else keywords
        for name, parameter in signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                bound.update(bound.pop(name, {}))
        return dict(bound)


def _check_names(names: list[str]) -> None:
    namespaces = {name[:at] for name in names for at, letter in enumerate(name) if letter == "."}
    seen = set()
    for name in names:
        if name in seen or name in namespaces:
            raise ValueError(f"the name {name!r} is given twice")
        seen.add(name)


ToolsLike = Tools | Iterable[Callable[..., Any]] | Mapping[str, Callable[..., Any]]

_NO_TOOLS = Tools()


def to_tools(tools: ToolsLike) -> Tools:
    if not tools:
        return _NO_TOOLS
    if isinstance(tools, Mapping):
        return Tools(*(tool(function, name=name) for name, function in tools.items()))
    if not isinstance(tools, Iterable):
        raise TypeError(f"tools must be a Tools, a list or a dict, not {type(tools).__name__}")
    return Tools(*tools)
