#!/usr/bin/env python3
"""Lists the names that CPython 3.14 has and cloche lacks, for hints and for the docs.

Run it with CPython 3.14 after adding a module or a name. It surveys build/cloche, or the command
that $CLOCHE names, and rewrites src/builtins/prelude/absent.py and the table of modules in
docs/differences.md. With --check it writes nothing, and fails if either is out of date.
"""

import ast
import importlib
import os
import pkgutil
import re
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
COMMAND = os.environ.get("CLOCHE", str(ROOT / "build" / "cloche"))
DATA = ROOT / "src" / "builtins" / "prelude" / "absent.py"
PAGE = ROOT / "docs" / "differences.md"
TABLE = re.compile(r"(<!-- Begin generated .*? -->\n).*?(<!-- End generated -->)", re.DOTALL)

# Runs on both interpreters. For each module that can be imported it gives those of the wanted
# names that it lacks, its public names, and the names of each public class.
SURVEY = """
found = {}
for path, names in wanted.items():
    try:
        module = __import__(path, fromlist=["_"])
    except ImportError:
        continue
    values = {name: getattr(module, name, None) for name in dir(module)}
    public = getattr(module, "__all__", None) or [
        name for name, value in values.items() if type(value) is not type(module)
    ]
    public = [name for name in public if name[0] != "_"]
    classes = {name: getattr(module, name, None) for name in public}
    found[path] = [name for name in names if not hasattr(module, name)], public, {
        name: (cls.__name__, dir(cls)) for name, cls in classes.items() if isinstance(cls, type)
    }
print(found)
"""

Survey = dict[str, tuple[list[str], list[str], dict[str, tuple[str, list[str]]]]]
Names = dict[str, set[str]]


def survey(command: list[str], wanted: dict[str, list[str]]) -> Survey:
    source = f"wanted = {wanted}{SURVEY}"
    done = subprocess.run([*command, "-c", source], stdout=subprocess.PIPE, text=True, check=True)
    found: Survey = ast.literal_eval(done.stdout)
    return found


def is_public(module: str) -> bool:
    return module == "__future__" or not module.rpartition(".")[2].startswith("_")


def submodules(package: str) -> list[str]:
    folders = getattr(importlib.import_module(package), "__path__", [])
    return [each.name for each in pkgutil.iter_modules(folders, f"{package}.")]


def compare(ours: Survey, theirs: Survey) -> tuple[Names, Names]:
    """What each module lacks, and what each class does."""
    modules: Names = {}
    classes: Names = {}
    for path, (absent, _, own_classes) in ours.items():
        their_classes = theirs[path][2]
        modules[path] = set(absent)
        for name in own_classes.keys() & their_classes.keys():
            class_name, attributes = own_classes[name]
            lacking = set(their_classes[name][1]) - set(attributes)
            # Of the special names, only those of the interpreter's own types are worth the space.
            hidden = r"_(?!_)" if path in ("builtins", "types") else "_"
            classes.setdefault(class_name, set()).update(
                each for each in lacking if not re.match(hidden, each)
            )
    everywhere = classes["object"]
    return modules, {name: classes[name] - everywhere for name in classes} | {"object": everywhere}


def literal(names: set[str], margin: str) -> str:
    lines = textwrap.wrap(" ".join(sorted(names)), 88)
    return "(\n" + "".join(f'{margin}    "{line} "\n' for line in lines) + f"{margin})"


def data_file(absent_modules: set[str], modules: Names, classes: Names) -> str:
    text = (
        '"""Names that CPython has and cloche lacks. Made by scripts/generate_absent_names.py."""\n'
        f"\n# fmt: off\nMODULES = {literal(absent_modules, '')}\n"
    )
    for title, table in (("FROM_MODULES", modules), ("FROM_CLASSES", classes)):
        text += f"{title} = {{\n"
        for owner, names in sorted(table.items()):
            line = f'    "{owner}": "{" ".join(sorted(names))}",\n'
            if names:
                text += line if len(line) <= 100 else f'    "{owner}": {literal(names, "    ")},\n'
        text += "}\n"
    return text


def quoted(names: set[str]) -> str:
    return ", ".join(f"`{name}`" for name in sorted(names))


def module_table(modules: Names, theirs: Survey) -> str:
    whole = {path for path, lacking in modules.items() if not lacking}
    rows = ["| Modules | Public names that they lack |", "|---|---|", f"| {quoted(whole)} | None |"]
    for path in sorted(modules.keys() - whole):
        lacking = modules[path]
        present = set(theirs[path][1]) - lacking
        names = quoted(lacking) if len(lacking) <= len(present) else f"All but {quoted(present)}"
        rows.append(f"| `{path}` | {names} |")
    return "\n".join(rows) + "\n"


def main() -> int | str:
    if sys.version_info[:2] != (3, 14):
        return "run this with CPython 3.14"
    cloche = [COMMAND, "--timeout", "120"]
    known = sorted(filter(is_public, sys.stdlib_module_names))
    outer = survey(cloche, {path: [] for path in known})
    inner = [path for package in outer for path in submodules(package) if is_public(path)]
    shared = [*outer, *inner, "collections.abc"]
    theirs = survey([sys.executable, "-I", "-W", "ignore"], {path: [] for path in shared})
    ours = survey(cloche, {path: public for path, (_, public, _) in theirs.items()})
    modules, classes = compare(ours, theirs)

    table = module_table(modules, theirs)
    files = {
        DATA: data_file({*known, *inner} - ours.keys(), modules, classes),
        PAGE: TABLE.sub(lambda match: match[1] + table + match[2], PAGE.read_text()),
    }
    stale = [path for path, text in files.items() if path.read_text() != text]
    if "--check" in sys.argv and stale:
        return f"{stale[0]} is out of date: run scripts/generate_absent_names.py"
    for path in stale:
        path.write_text(files[path])
    return 0


if __name__ == "__main__":
    sys.exit(main())
