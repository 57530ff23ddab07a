"""help(), and the completion of a name that is being typed."""

import builtins
from keyword import kwlist

from _core import MISSING
from _host import Tool, describe
from _system import module_names

Module = type(builtins)


def help_text(subject: object) -> str:
    if type(subject) is Tool:
        return describe(subject) or f"{subject.__qualname__}(...)"
    if type(subject) is Module:
        members = [(name, item) for name, item in vars(subject).items() if name[:1] != "_"]
        tools = [help_text(item) for _, item in members if type(item) is Tool]
        names = ", ".join([name for name in dir(subject) if name[:1] != "_"])
        return "\n\n".join([f"module {subject.__name__}: {names}", *tools])
    if not hasattr(subject, "__qualname__"):
        subject = type(subject)
    return "\n".join([subject.__qualname__, getattr(subject, "__doc__", None) or "No docstring."])


def show_help(request: object) -> None:
    if request is MISSING:
        print("help(tool) shows a tool's signature and docstring. dir() lists what is defined.")
    else:
        print(help_text(request))


def candidates(variables: dict, path: list[str], words: list[str]) -> list:
    if words[:1] in (["import"], ["from"]) and "import" not in words[1:]:
        start = "".join([f"{part}." for part in path])
        hosted = [item.__name__ for item in variables.values() if type(item) is Module]
        known = [name for name in [*module_names(), *hosted] if name.startswith(start)]
        return [name[len(start) :].partition(".")[0] for name in known]
    if not path:
        return [*variables, *dir(builtins), *kwlist]
    owner = variables[path[0]] if path[0] in variables else getattr(builtins, path[0])
    for name in path[1:]:
        owner = getattr(owner, name)
    return dir(owner)


def complete(variables: dict, text: str) -> list[str]:
    """What the dotted name at the end of `text` may become."""
    start = len(text)
    while start and (text[start - 1] == "." or f"_{text[start - 1]}".isidentifier()):
        start -= 1
    *path, stem = text[start:].split(".")
    names = candidates(variables, path, text[:start].rpartition("\n")[2].split())
    fitting = {name for name in names if type(name) is str and name.startswith(stem)}
    return [".".join([*path, name]) for name in sorted(fitting) if stem or name[:1] != "_"]
