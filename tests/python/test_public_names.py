"""The package's public surface is what public_names.txt lists.

Users rely on every line of that list. A line may be added, and a signature may gain an optional
parameter, but nothing may go. Running this file rewrites the list for the modules that it can import.
"""

import ast
import importlib
import inspect
import pickle
import pickletools
import pkgutil
import textwrap
from pathlib import Path

import cloche
import pytest

LIST = Path(__file__).with_name("public_names.txt")
MADE_BY_CLOCHE = {"Cell", "Connections", "DroppedHandleWarning", "Result", "ScriptError", "Tool"}
PROTOCOLS = {"__aenter__", "__call__", "__copy__", "__enter__", "__iter__", "__len__", "__reduce__"}


def public_modules(path=cloche.__path__, package="cloche"):
    yield package
    for found in pkgutil.iter_modules(path):
        name = f"{package}.{found.name}"
        if not found.name.startswith("_"):
            yield from public_modules([f"{found.module_finder.path}/{found.name}"], name)


def is_ours(thing):
    return getattr(thing, "__module__", "").partition(".")[0] == "cloche"


def show_function(name, function):
    """Without annotations, which each version of Python shows in its own way."""
    code = ast.parse(textwrap.dedent(inspect.getsource(function))).body[0]
    for argument in ast.walk(code.args):
        argument.annotation = None
    first = code.args.posonlyargs or code.args.args
    if first and first[0].arg in ("self", "cls"):
        del first[0]
    for position, argument in enumerate(code.args.posonlyargs):
        argument.arg = f"_{position}"
    return f"{name}({ast.unparse(code.args)})" + " async" * isinstance(code, ast.AsyncFunctionDef)


def assigned_in(function):
    nodes = ast.walk(ast.parse(textwrap.dedent(inspect.getsource(function))))
    stores = [n for n in nodes if isinstance(n, ast.Attribute) and isinstance(n.ctx, ast.Store)]
    return [node.attr for node in stores if ast.unparse(node.value) == "self"]


def show_class(name, cls):
    bases = [base.__name__ for base in cls.__mro__[1:-1] if not is_ours(base)]
    bases = [base.__name__ for base in cls.__bases__] if issubclass(cls, Exception) else bases[:1]
    yield f"{name} class" + "".join(f" of {base}" for base in bases)
    members = {}
    for base in filter(is_ours, reversed(cls.__mro__)):
        members |= dict.fromkeys(inspect.get_annotations(base)) | vars(base)
    if "__dataclass_fields__" in vars(cls):
        parameters = inspect.signature(cls).parameters.values()
        shown = [each.replace(annotation=each.empty) for each in parameters]
        yield f"{name}{inspect.Signature(shown)}"
    for key, member in list(members.items()):
        member = getattr(member, "__func__", member)
        if not (inspect.isfunction(member) and is_ours(member)) or is_generated(member):
            continue
        members |= {each: None for each in assigned_in(member) if each not in members}
        if key == "__init__" and cls.__name__ not in MADE_BY_CLOCHE:
            yield show_function(name, member)
    for key, member in sorted(members.items()):
        member = getattr(member, "__func__", member)
        if key.startswith("_") and key not in PROTOCOLS:
            continue
        if inspect.isfunction(member):
            yield show_function(f"{name}.{key}", member)
        else:
            yield f"{name}.{key}" + " settable" * bool(getattr(member, "fset", None))


def is_generated(function):
    return not inspect.unwrap(function).__code__.co_filename.endswith(".py")


def surface(module):
    lines = []
    for key in sorted(getattr(module, "__all__", ())):
        thing, name = getattr(module, key), f"{module.__name__}.{key}"
        lines += (
            show_class(name, thing) if isinstance(thing, type) else [show_function(name, thing)]
        )
    return lines


def read_list():
    sections = (section.splitlines() for section in LIST.read_text("utf-8").split("\n\n"))
    return {lines[0].removeprefix("# "): lines[1:] for lines in sections if lines}


def imported(name):
    """None where an extra is not installed."""
    try:
        return importlib.import_module(name)
    except ImportError as error:
        if "pip install 'cloche[" not in str(error):
            raise
        return None


def test_the_public_modules_are_those_listed():
    assert sorted(public_modules()) == sorted(read_list())


@pytest.mark.parametrize("name", list(public_modules()))
def test_a_module_has_the_listed_names_and_signatures(name):
    module = imported(name) or pytest.skip("its extra is not installed")
    assert surface(module) == read_list()[name]
    # An adapter is one file, in which what it imports is no part of its surface.
    own = [key for key, thing in vars(module).items() if getattr(thing, "__module__", "") == name]
    shown = dir(module) if hasattr(module, "__path__") else own
    extra = {key for key in shown if not key.startswith("_")} - {*getattr(module, "__all__", ())}
    assert not {key for key in extra if f"{name}.{key}" not in read_list()}


def test_pickles_name_only_what_later_releases_keep():
    session = cloche.Session([cloche.tool(abs, pause=True)], limits=cloche.Limits(time=60))
    assert session.run("abs(-1)").pending
    data = pickle.dumps((session, cloche.compile("1")), protocol=3)
    assert {name for op, name, _ in pickletools.genops(data) if op.name == "GLOBAL"} == {
        "builtins abs",
        "cloche Limits",
        "cloche Program",
        "cloche._snapshots unpickle_session",
    }


if __name__ == "__main__":
    listed = read_list()
    found = {name: imported(name) for name in sorted(public_modules())}
    whole = {name: surface(module) if module else listed[name] for name, module in found.items()}
    LIST.write_text("\n".join("\n".join([f"# {k}", *v, ""]) for k, v in whole.items()), "utf-8")
