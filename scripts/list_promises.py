#!/usr/bin/env python3
"""Lists the opcodes, enums, constants, fields and library names that stored snapshots rely on.

    scripts/list_promises.py           adds what is new to tests/snapshots/editionN.txt
    scripts/list_promises.py --check   only says what is new, and what has been broken

It needs tests/snapshot_tests, beside the command that $CLOCHE names or else in build/.
"""

import os
import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[1]
FOLDER = ROOT / "tests" / "snapshots"
BUILD = Path(os.environ.get("CLOCHE", ROOT / "build" / "cloche")).parent

# A row is a kind, a subject and its items. A "names" row is a set that may grow, a "numbers" or
# "takes" row may grow only at its end, and a "fields" row may change only in a new format.
Rows = dict[str, list[str]]

# The enums whose values are saved, apart from those that a type with fields() declares itself.
ENUMS = {
    "compiler/opcodes.h": ["FunctionPart"],
    "compiler/compiler.h": ["CompileMode"],
    "compiler/program.h": ["CodeKind", "ScopeKind"],
    "vm/internal.h": ["ResultCheck"],
    "vm/machine.h": ["Delivery", "Resumer"],
    "vm/vm.h": ["Kind"],
    "snapshot/format.h": ["Token", "Tag"],
    "builtins/modules/csv/csv.h": ["Quoting"],
    "builtins/modules/datetime/zones.h": ["Question"],
    "builtins/modules/decimal/context.h": ["Condition"],
    "builtins/modules/decimal/number.h": ["Form", "Rounding"],
    "builtins/modules/re/pattern.cpp": ["Counted"],
    "builtins/types/dict_views.h": ["DictPart", "DictFamily", "Direction"],
    "../include/cloche/session.h": ["LastValue"],
}
# X-macros, and how many columns of each row matter.
TABLES = {
    "compiler/opcodes.h": {"CLOCHE_OPCODES": 4},
    "compiler/intrinsics.h": {"CLOCHE_INTRINSICS": 2},
    "vm/slots.h": {"CLOCHE_BINARY_OPERATORS": 1, "CLOCHE_COMPARISONS": 1},
}
# Constants that are saved, or that say how to read what is. The letters of a string are a list.
CONSTANTS = {
    "builtins/modules/array.cpp": ["kCodes"],
    "builtins/types/classes.h": ["kOverridesClass"],
    "builtins/types/generator.cpp": ["kAwaitableGenerator"],
    "embed/sandbox.h": ["kForever"],
    "snapshot/format.h": ["kInDicts", "kTokenBits"],
    "vm/internal.h": ["kRenamesBuiltin"],
    "vm/machine.h": ["kSequelSlots"],
    "vm/type.h": ["kIsAbstract", "kMostAttributes"],
}
# Their fields() is for the collector alone: they are not saved, or the writer spells them out.
NOT_BY_FIELDS = {
    *("Maybe", "Cached", "Blob", "Builtin", "CodeState", "Report", "Shape"),
    *("AnySet", "BigInt", "Chars", "Dict", "Instance"),
}
# No code of the library relies on these.
INCIDENTAL = {"__doc__", "__module__", "TYPE_CHECKING"}


def code_of(path: Path) -> str:
    """Without its comments, strings and template headers."""
    return re.sub(
        r'template <.*>|"(?:\\.|[^"\\\n])*"|\'(?:\\.|[^\'\\\n])\'|//.*', "", path.read_text()
    )


def block_at(code: str, start: int) -> str:
    """What lies between the brace before `start` and its partner."""
    depth = 1
    for brace in re.finditer(r"[{}]", code[start:]):
        depth += 1 if brace[0] == "{" else -1
        if depth == 0:
            return code[start : start + brace.start()]
    raise ValueError("a brace is not closed")


def enums_in(code: str) -> dict[str, list[str]]:
    return {
        found[1]: [item for item in re.sub(r"\s", "", found[2]).split(",") if item]
        for found in re.finditer(r"enum (?:class )?(\w+) : \w+ \{([^}]*)\}", code)
    }


def rows_of_types(code: str, prefix: str) -> Rows:
    rows: Rows = {}
    position = 0
    while found := re.compile(r"\b(?:struct|class) ([\w:]+)[^;{}()]*\{").search(code, position):
        name, body = found[1], block_at(code, found.end())
        position = found.end() + len(body)
        if name in NOT_BY_FIELDS or code[: found.start()].endswith("enum "):
            continue
        rows |= rows_of_types(body, f"{prefix}{name}.")
        own = body
        for inner in re.finditer(r"(?<!enum )\b(?:struct|class) \w+[^;{}()]*\{", body):
            own = own.replace(block_at(body, inner.end()), "")
        lists = re.finditer(r"fields\(auto& visit\) \{", own)
        calls = " ".join(block_at(own, each.end()) for each in lists)
        if calls:
            saved = re.sub(r"cached\(\w+\)|std::span(<\w+>)?|\b(visit|maybe|this)\b", "", calls)
            rows[f"fields {prefix}{name}"] = re.findall(r"[A-Za-z][\w.:]*", saved)
            rows |= {f"numbers {prefix}{name}.{enum}": row for enum, row in enums_in(own).items()}
    return rows


def constant(file: str, name: str) -> str:
    found = re.search(rf"\b{name} = ([^;]+);", (ROOT / "src" / file).read_text())
    assert found is not None, f"{file} has no {name}"
    return found[1].replace(" ", "")


def rows_of_engine() -> Rows:
    rows: Rows = {}
    for file, names in CONSTANTS.items():
        for name in names:
            value = constant(file, name)
            items = list(value[1:-1]) if value.startswith('"') else [value]
            rows[f"numbers {Path(file).stem}.{name}"] = items
    for path in sorted((ROOT / "src").rglob("*")):
        if path.suffix in (".h", ".cpp") and "fields(auto& visit)" in path.read_text():
            rows |= rows_of_types(code_of(path), f"{path.parent.name}.")
    for file, names in ENUMS.items():
        enums = enums_in(code_of(ROOT / "src" / file))
        rows |= {f"numbers {Path(file).stem}.{name}": enums[name] for name in names}
    for file, tables in TABLES.items():
        text = (ROOT / "src" / file).read_text()
        for table, width in tables.items():
            body = re.split(r"(?<!\\)\n", text.partition(f"#define {table}(X)")[2])[0]
            cells = [re.sub(r'[\s"]', "", row).split(",") for row in re.findall(r"X\((.*)\)", body)]
            rows[f"numbers {table}"] = [",".join(row[:width]) for row in cells]
    return rows


def rows_of_library() -> Rows:
    listed = subprocess.check_output([BUILD / "tests" / "snapshot_tests", "names"], text=True)
    rows: Rows = {}
    for name in listed.splitlines():
        name, *parameters = name.split()
        if parameters:
            rows[f"takes {name}"] = parameters
            continue
        owner, _, last = name.rpartition(":")
        if last in INCIDENTAL:
            continue
        if owner:
            rows.setdefault(f"names {owner}", []).append(last)
        else:
            rows.setdefault("names of types" if ":" in name else "names of modules", []).append(
                last
            )
    return rows


def read_rows(path: Path) -> Rows:
    lines = path.read_text().splitlines() if path.exists() else []
    return {key: items.split() for key, _, items in (line.partition(" =") for line in lines)}


def broken_promises(promised: Rows, current: Rows) -> list[str]:
    is_same_format = promised.get("format") == current.get("format")
    faults = []
    for key, items in promised.items():
        found = current.get(key, [])
        if key.startswith("names") and (gone := sorted(set(items) - set(found))):
            faults.append(f"{key}: {' '.join(gone)} must stay")
        elif key.startswith(("numbers", "takes")) and found[: len(items)] != items:
            faults.append(f"{key}: may grow only at its end")
        elif key.startswith("fields") and found != items and is_same_format:
            faults.append(f"{key}: changing them takes a new format")
    return faults


def main() -> int:
    number, edition = (constant("snapshot/format.h", name) for name in ("kFormat", "kEdition"))
    current = {"format": [number], **rows_of_engine(), **rows_of_library()}
    latest = FOLDER / f"edition{edition}.txt"
    faults = [
        f"{path.name}: {fault}"
        for path in sorted(FOLDER.glob("edition*.txt"))
        for fault in broken_promises(read_rows(path), current)
    ]
    if not faults and sys.argv[1:] == ["--check"]:
        listed = read_rows(latest)
        new = [key for key, items in current.items() if listed.get(key) != items]
        faults = [f"{key}: not all in {latest.name}; run scripts/list_promises.py" for key in new]
    elif not faults:
        latest.write_text("".join(f"{key} = {' '.join(current[key])}\n" for key in sorted(current)))
    if faults:
        print(*faults, 'See "Changing the engine" in docs/snapshots.md.', sep="\n")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
