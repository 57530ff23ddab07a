"""The host's functions and exception classes, as scripts see them."""

import builtins
from collections.abc import Callable, Iterable, Iterator, Mapping
from types import ModuleType
from typing import TYPE_CHECKING, Any

from cloche._values import as_parsed, check_callback, identifier, is_name

if TYPE_CHECKING:
    from inspect import Signature

    from cloche._interface import Interface
    from cloche._limits import Limits
    from cloche._records import Call
    from cloche.mcp import Connections

# (name, is_async, function, patterns), as the extension takes a tool. It makes a call by itself
# where the arguments match a pattern, which is that of an earlier call: the class of each
# positional argument, and then the name and class of each keyword argument.
ToolRow = tuple[str, bool, Callable[..., Any], list[tuple[object, ...]]]
Pause = bool | Callable[["Call"], object]

# Told by name, since before Python 3.11 it comes from the package exceptiongroup.
_GROUP = "ExceptionGroup"
_DEEPEST_GROUP = 32


def _is_async(function: Callable[..., Any]) -> bool:
    import inspect

    candidates = (function, inspect.unwrap(function), type(function).__call__)
    return any(map(inspect.iscoroutinefunction, candidates))


def _advice(given: object) -> str:
    if isinstance(given, ModuleType):
        return ": use Tools.add_module()"
    return ": unpack it with *" if isinstance(given, (list, tuple, Tools)) else ""


class Tool:
    """A function with the name that scripts call it by. `cloche.tool` makes one."""

    __slots__ = ("_ends_run", "_function", "_is_async", "_name", "_pause", "_read")

    def __init__(
        self,
        function: Callable[..., Any],
        name: str,
        pause: Pause = False,
        ends_run: bool = False,
        /,
    ) -> None:
        if not callable(function):
            kind = type(function).__name__
            raise TypeError(f"a tool must be callable, not {kind}{_advice(function)}")
        if not isinstance(name, str) or not all(map(is_name, name.split("."))):
            raise ValueError(f"a script cannot call {name!r}: use cloche.tool(function, name=...)")
        if not isinstance(pause, bool) and not callable(pause):
            raise TypeError(f"pause must be a bool or a function of the Call, not {pause!r}")
        if callable(pause):
            check_callback("pause", pause)
        self._function = function
        self._name = as_parsed(name)
        self._pause = pause
        self._ends_run = ends_run
        self._is_async = _is_async(function)
        self._read: Interface | None = None

    @property
    def function(self) -> Callable[..., Any]:
        return self._function

    @property
    def name(self) -> str:
        return self._name

    @property
    def signature(self) -> "Signature":
        """What a script's arguments are bound to."""
        return self._interface.signature

    @property
    def _interface(self) -> "Interface":
        # By the first call, the names in the annotations have been defined.
        if self._read is None:
            from cloche._interface import Interface

            self._read = Interface(self._name, self._function)
        return self._read

    def __call__(self, /, *args: Any, **keywords: Any) -> Any:
        return self._function(*args, **keywords)

    def __repr__(self) -> str:
        marks = ", pauses" * bool(self._pause) + ", ends the run" * self._ends_run
        return f"<Tool {self._name}{marks}>"


def tool(
    function: Callable[..., Any],
    /,
    *,
    name: str | None = None,
    pause: Pause | None = None,
    ends_run: bool | None = None,
) -> Tool:
    """Describes a sync or async function. A name such as "crm.find" puts it in a namespace.

    `pause`, a bool or a predicate on the `Call`, holds a call until `Session.resume` decides on it.
    `ends_run` finishes the cell as "ok" with the tool's value.
    """
    if not isinstance(function, Tool):
        name = getattr(function, "__name__", repr(function)) if name is None else name
        return Tool(function, name, False if pause is None else pause, bool(ends_run))
    changed = Tool(
        function._function,
        function._name if name is None else name,
        function._pause if pause is None else pause,
        function._ends_run if ends_run is None else bool(ends_run),
    )
    changed._is_async = function._is_async
    return changed


class Grant:
    """A namespace of tools that goes wherever one tool does. Iterating gives each `Tool`."""

    def __init__(
        self, name: str, functions: Mapping[str, Callable[..., Any]], pause: Pause
    ) -> None:
        self._tools = [Tool(each, f"{name}.{key}", pause) for key, each in functions.items()]

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools)

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {', '.join(each.name for each in self)}>"


def _named(given: Callable[..., Any] | Grant, name: str | None = None) -> list[Tool]:
    if not isinstance(given, Grant):
        return [given if name is None and isinstance(given, Tool) else tool(given, name=name)]
    if name is None:
        return list(given)
    return [tool(each, name=f"{name}.{each.name.rpartition('.')[2]}") for each in given]


def _home(member: object) -> object:
    return getattr(member.function if isinstance(member, Tool) else member, "__module__", None)


def _is_group(cls: type) -> bool:
    return any(base.__name__ == _GROUP for base in cls.__mro__)


def _members(error: BaseException) -> list[Exception]:
    members = getattr(error, "exceptions", None)
    listed = members if isinstance(members, tuple) else ()
    return [member for member in listed if isinstance(member, Exception)]


def _classes(what: str, classes: Iterable[type], base: type) -> tuple[type, ...]:
    if isinstance(classes, type):
        raise TypeError(f"{what} must be a list of classes: write [{classes.__name__}]")
    listed = tuple(classes)
    for cls in listed:
        if not (isinstance(cls, type) and issubclass(cls, base)):
            raise TypeError(f"{what} must hold subclasses of {base.__name__}, not {cls!r}")
    return listed


class Tools:
    """The functions that scripts may call. A session sees those added later from its next cell on.

    A tool's exception reaches the script as its nearest builtin class, or as the nearest of
    `errors`, which scripts can catch by name. One of `propagate` ends the cell whatever the script
    does, and reaches the caller.
    """

    __slots__ = ("_definitions", "_errors", "_is_namespace", "_lookups", "_propagate", "_tools")

    def __init__(
        self,
        *tools: Callable[..., Any] | Grant,
        errors: Iterable[type[Exception]] = (),
        propagate: Iterable[type[BaseException]] = (),
    ) -> None:
        self._errors = _classes("errors", errors, Exception) if errors else ()
        self._propagate = _classes("propagate", propagate, BaseException) if propagate else ()
        self._tools: list[Tool] = []
        self._lookups: tuple[Tool, ...] = ()  # what prompt() has added
        self._is_namespace: dict[str, bool] = {}  # for each name that is taken
        self._definitions: tuple[list[ToolRow], tuple[tuple[str, str], ...]] = (
            [],
            self._error_rows() if errors else (),
        )
        if tools:
            self.add(*tools)

    def add(self, *tools: Callable[..., Any] | Grant) -> None:
        """Adds functions, grants, or what `cloche.tool` gave. A taken name is a ValueError."""
        added = [each for given in tools for each in _named(given)]
        self._claim(each._name for each in added)
        self._tools += added
        self._definitions[0].extend((t._name, t._is_async, t._function, []) for t in added)

    def add_module(self, module: ModuleType, name: str | None = None) -> None:
        """Adds a module's functions as a namespace, which scripts may also import.

        They are those in its `__all__`, or without one, the public ones that it defines itself.
        """
        if not hasattr(module, "__name__"):
            raise TypeError(f"add_module takes a module, not {type(module).__name__}")
        if name is None:
            name = module.__name__.rpartition(".")[2]
        exported = getattr(module, "__all__", None)
        if exported is None:
            own = (key for key, member in vars(module).items() if _home(member) == module.__name__)
            exported = [key for key in own if not key.startswith("_")]
        members = {key: getattr(module, key) for key in exported}
        functions = {k: f for k, f in members.items() if callable(f) and not isinstance(f, type)}
        if not functions:
            raise ValueError(f"{name!r} has no public function: list them in its __all__")
        self.add(*(tool(function, name=f"{name}.{key}") for key, function in functions.items()))

    def add_schema(
        self,
        name: str,
        json_schema: Mapping[str, Any],
        handler: Callable[..., Any],
        *,
        description: str | None = None,
        output_schema: Mapping[str, Any] | None = None,
        pause: Pause = False,
        ends_run: bool = False,
    ) -> Tool:
        """Adds a tool whose parameters are the properties of a JSON Schema.

        Names become identifiers, so scripts call "get-weather" as `get_weather`. The sync or async
        `handler` gets the arguments as keywords under their original names, or as one dict if its
        only parameter is not a property. `output_schema` types the result in the stubs.
        """
        from cloche._schemas import SchemaFunction

        if not isinstance(json_schema, Mapping):
            raise TypeError(f"json_schema must be a dict, not {type(json_schema).__name__}")
        for key in ("function", "parameters", "input_schema", "inputSchema"):
            if "properties" not in json_schema and isinstance(json_schema.get(key), Mapping):
                raise ValueError(f"json_schema describes a whole tool: its schema is in {key!r}")
        if not callable(handler):
            raise TypeError(f"a handler must be callable, not {type(handler).__name__}")
        name = ".".join(map(identifier, name.split(".")))
        function = SchemaFunction(name, json_schema, handler, description, output_schema)
        added = Tool(function, name, pause, ends_run)
        added._is_async = _is_async(handler)
        self.add(added)
        return added

    async def add_mcp(
        self, client: object, namespace: str | None = None, *, pause: Pause = False
    ) -> "Connections":
        """Adds the tools of an MCP server, as async functions. Needs `cloche[mcp]`.

        `client` is an `mcp.Client`, open or not, an open `ClientSession`, a URL,
        `StdioServerParameters`, a server object of the SDK, or one entry of `mcpServers`.
        """
        from cloche.mcp._client import add_server

        return await add_server(self, client, namespace, pause)

    def stubs(self) -> str:
        """The tools and errors as the text of a `.pyi` file, with types and docstrings."""
        from cloche._stubs import write_stubs

        return write_stubs(self._tools, self._definitions[1])

    def prompt(
        self,
        max_tokens: int | None = None,
        *,
        limits: "Limits | None" = None,
        modules: Iterable[str] | None = None,
    ) -> str:
        """Text for a system prompt: the tools, and the `modules` and `limits` of the session.

        Where the stubs do not fit `max_tokens`, it lists namespaces instead, and adds the tools
        `search_tools` and `describe_tool` for scripts to find the rest.
        """
        from cloche._prompt import write_prompt

        return write_prompt(self, max_tokens, limits, modules)

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools)

    def __len__(self) -> int:
        return len(self._tools)

    def __repr__(self) -> str:
        return f"Tools({', '.join(t.name for t in self._tools)})"

    def _claim(self, names: Iterable[str]) -> None:
        """Takes all of the names, or none."""
        claimed: dict[str, bool] = {}
        for name in names:
            wanted = {name[:at]: True for at, letter in enumerate(name) if letter == "."}
            for key, is_namespace in (wanted | {name: False}).items():
                known = claimed.get(key, self._is_namespace.get(key))
                if known is not None and not (known and is_namespace):
                    raise ValueError(f"the name {key!r} is given twice")
                claimed[key] = is_namespace
        self._is_namespace |= claimed

    def _error_rows(self) -> tuple[tuple[str, str], ...]:
        own = [c for c in self._errors if c.__module__ != "builtins" and c.__name__ != _GROUP]
        own.sort(key=lambda cls: len(cls.__mro__))
        self._claim(cls.__name__ for cls in own)
        return tuple((cls.__name__, self._base_of(cls).__name__) for cls in own)

    def _base_of(self, cls: type) -> type:
        """In scripts it has only one, and a group must stay a group."""
        return self._nearest(base for base in cls.__mro__[1:] if _is_group(base) == _is_group(cls))

    def _nearest(self, ancestry: Iterable[type], as_group: bool = True) -> type:
        """The first class that scripts know."""
        for cls in ancestry:
            is_builtin = getattr(builtins, cls.__name__, None) is cls or cls.__name__ == _GROUP
            is_known = (is_builtin or cls in self._errors) and (as_group or not _is_group(cls))
            if is_known and issubclass(cls, Exception):
                return cls
        return Exception

    def _propagates(self, error: BaseException) -> bool:
        if isinstance(error, self._propagate) or not isinstance(error, Exception):
            return True
        # A tool that uses a task group raises its errors inside a group.
        return any(map(self._propagates, _members(error)))

    def _crossing(self, error: BaseException, depth: int) -> tuple[str, tuple[Any, ...]]:
        members = _members(error)
        cls = self._nearest(type(error).__mro__, as_group=bool(members) and depth < _DEEPEST_GROUP)
        args, words = error.args, type(error).__str__
        if _is_group(cls):
            message = str(getattr(error, "message", ""))
            args = (message, [self._crossing(member, depth + 1) for member in members])
        elif members or getattr(words, "__objclass__", type(error)).__module__ != "builtins":
            args = (str(error),)
        elif isinstance(error, OSError) and len(args) == 2 and error.filename is not None:
            args += (str(error.filename),)
        return cls.__name__, args

    # The extension calls these two.

    def _describe(self, error: BaseException) -> tuple[str, tuple[Any, ...]]:
        """The class and arguments that stand for a tool's exception, unless it propagates."""
        if self._propagates(error):
            raise error
        return self._crossing(error, 0)

    def _help(self, index: int) -> str:
        from cloche._stubs import write_help

        return write_help(self._tools[index])


ToolsLike = Tools | Iterable[Callable[..., Any] | Grant] | Mapping[str, Callable[..., Any] | Grant]


def to_tools(tools: ToolsLike) -> Tools:
    if isinstance(tools, Tools):
        return tools
    if not tools:
        return Tools()
    if isinstance(tools, Mapping):
        return Tools(*(each for name, given in tools.items() for each in _named(given, name)))
    if not isinstance(tools, Iterable):
        raise TypeError(f"tools must be a Tools, a list or a dict, not {type(tools).__name__}")
    return Tools(*tools)
