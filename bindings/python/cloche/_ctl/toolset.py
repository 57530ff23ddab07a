"""The tools that flags name.

A toolset is JSON: for each flag its values, in a form that means the same in any folder.
"""

import os
import sys
from fnmatch import fnmatchcase
from types import ModuleType

from cloche import Tool, Tools, tool
from cloche._ctl.flags import TOOLS
from cloche._ctl.options import Options
from cloche._values import is_name

Toolset = dict[str, list[str]]


def _whole(path: str) -> str:
    return os.path.realpath(os.path.expanduser(path))


def _toolbox(given: str) -> str:
    """MODULE:NAME, or PATH:NAME for a file or for a module in this folder."""
    source, colon, name = given.rpartition(":")
    if not colon:
        source, name = name, ""
    is_path = source.endswith(".py") or os.sep in source
    stem = os.path.basename(_whole(source)).removesuffix(".py") if is_path else source
    name = name if colon else stem.rpartition(".")[2]
    if not all(map(is_name, name.split("."))) or not (
        is_path or all(map(str.isidentifier, source.split(".")))
    ):
        raise ValueError(f"--toolbox needs MODULE:NAME or FILE.py:NAME, not {given!r}")
    if is_path:
        return f"{_whole(source)}:{name}"
    top = source.partition(".")[0]
    if os.path.isfile(f"{top}.py") or os.path.isdir(top):
        for path in (
            os.path.join(*source.split("."), "__init__.py"),
            f"{source.replace('.', os.sep)}.py",
        ):
            if os.path.isfile(path):
                return f"{_whole(path)}:{name}"
    return f"{source}:{name}"


def _folder(given: str) -> str:
    name, equals, path = given.partition("=")
    return f"{name}={_whole(path)}" if equals and is_name(name) else f"files={_whole(given)}"


_FORMS = {"toolbox": _toolbox, "mcp-config": _whole, "files": _folder, "files-rw": _folder}


def named_toolset(options: Options) -> Toolset:
    given = {flag.name: getattr(options, flag.key) for flag in TOOLS}
    return {
        name: [*dict.fromkeys(map(_FORMS.get(name, str), values))]
        for name, values in given.items()
        if values
    }


def _import_file(path: str) -> ModuleType:
    """As the module that it is, inside any packages around it."""
    import importlib.util

    if os.path.isdir(path):
        path = os.path.join(path, "__init__.py")
    if not os.path.isfile(path):
        raise FileNotFoundError(f"there is no file {path}")
    root, file = os.path.split(path)
    parts = [] if file == "__init__.py" else [os.path.splitext(file)[0]]
    while os.path.isfile(os.path.join(root, "__init__.py")) and root != os.sep:
        root, package = os.path.split(root)
        parts.insert(0, package)
    # Last, so that no file beside a toolbox takes the place of a module that cloche imports.
    if root not in sys.path:
        sys.path.append(root)
    name = ".".join(parts)
    try:
        found = importlib.util.find_spec(name)
    except (ModuleNotFoundError, ValueError):
        found = None
    if found and found.origin and _whole(found.origin) == path:
        return importlib.import_module(name)
    from importlib.machinery import SourceFileLoader

    name = f"cloche_toolbox_{len(sys.modules)}"  # its own name is another module's
    spec = importlib.util.spec_from_file_location(name, path, loader=SourceFileLoader(name, path))
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _import(source: str) -> ModuleType:
    import importlib

    try:
        return _import_file(source) if os.path.isabs(source) else importlib.import_module(source)
    except (Exception, SystemExit) as error:  # noqa: BLE001 - it is the user's code
        import traceback

        frames = traceback.extract_tb(error.__traceback__)
        own = [each for each in frames if each.name == "<module>"]
        where = f" at {own[-1].filename}, line {own[-1].lineno}" if own else ""
        problem = f"{type(error).__name__}{where}: {error}"
        raise ValueError(f"cannot load the toolbox {source}: {problem}") from None


def _errors_of(module: ModuleType) -> list[type[Exception]]:
    """Its public exception classes, which scripts may then catch by name."""
    exported = getattr(module, "__all__", None)
    return [
        member
        for name, member in vars(module).items()
        if isinstance(member, type)
        and issubclass(member, Exception)
        and not name.startswith("_")
        and (member.__module__ == module.__name__ if exported is None else name in exported)
    ]


def _matches(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) or name.startswith(f"{pattern}.")


def _gated(tools: list[Tool], patterns: list[str]) -> list[Tool]:
    for pattern in patterns:
        if not any(_matches(each.name, pattern) for each in tools):
            import difflib

            names = [each.name for each in tools]
            near = [name for name in names if name.endswith(f".{pattern}")]
            near += difflib.get_close_matches(pattern, names, 1)
            hint = f": did you mean {near[0]}?" if near else ""
            raise ValueError(f"--pause {pattern} matches no tool{hint}")
    is_gated = [any(_matches(each.name, pattern) for pattern in patterns) for each in tools]
    return [tool(each, pause=True) if gate else each for each, gate in zip(tools, is_gated)]


def _add_grants(tools: Tools, toolset: Toolset) -> None:
    from cloche.grants import Env, Files, Http

    for flag in ("files", "files-rw"):
        for name, _, path in (each.partition("=") for each in toolset.get(flag, ())):
            if any(each.name.startswith(f"{name}.") for each in tools):
                raise ValueError(f"the name {name!r} is taken: write --{flag} NAME={path}")
            tools.add(Files(path, "r" if flag == "files" else "rw", name=name))
    if toolset.keys() & {"http", "http-private"}:
        tools.add(Http(toolset.get("http", ()), allow_private=toolset.get("http-private", ())))
    if "env" in toolset:
        tools.add(Env(toolset["env"]))


class Loaded:
    """A toolset's tools. Loading runs the toolboxes and starts the MCP servers."""

    def __init__(self, toolset: Toolset, kind: type[Tools] = Tools) -> None:
        self._toolset = toolset
        self._aliases: set[str] = set()  # other ways to name the toolboxes
        found, errors = Tools(), []
        for source, _, name in (each.rpartition(":") for each in toolset.get("toolbox", ())):
            module = _import(source)
            try:
                found.add_module(module, name)
            except (AttributeError, TypeError, ValueError) as error:
                raise ValueError(f"cannot use the toolbox {source}: {error}") from None
            errors += _errors_of(module)
            self._aliases.add(f"{module.__name__}:{name}")
            if path := getattr(module, "__file__", None):
                self._aliases.add(f"{_whole(path)}:{name}")
        if toolset.keys() & {"files", "files-rw", "http", "http-private", "env"}:
            _add_grants(found, toolset)
        for path in toolset.get("mcp-config", ()):
            from cloche.mcp import add_servers

            add_servers(found, path)
        # Of several classes with one name, scripts know the first.
        by_name = {cls.__name__: cls for cls in reversed(errors)}
        self.tools = kind(*_gated([*found], toolset.get("pause", [])), errors=by_name.values())

    def lacks(self, flag: str, value: str) -> bool:
        """Whether a command with this flag would get something else from these tools."""
        if flag == "pause":
            named = [each for each in self.tools if _matches(each.name, value)]
            return not named or any(each._pause is not True for each in named)
        return value not in self._toolset.get(flag, ()) and not (
            flag == "toolbox" and value in self._aliases
        )
