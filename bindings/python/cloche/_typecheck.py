"""Runs the type checker ty on a cell, against the stubs of its tools."""

import importlib
import json
import re
import subprocess
import tempfile
from collections.abc import Iterable
from pathlib import Path

from cloche._check import ProblemRow
from cloche._tools import Tools
from cloche._values import is_name

_SECONDS = 20
_MOST_PROBLEMS = 50
_STUBS = "_cloche_tools"
_FINDING = re.compile(r"^cell\.ipynb:cell 1:(\d+):\d+: error\[([\w-]+)\] (.*)$", re.MULTILINE)
# The engine knows better which names and modules exist, and lets scripts await a sync tool.
_IGNORED = {"unresolved-reference", "unresolved-import", "import-not-found", "invalid-await"}


def find_ty() -> str:
    try:
        return str(importlib.import_module("ty").find_ty_bin())
    except (ImportError, FileNotFoundError) as error:
        raise ImportError(
            "preflight=\"types\" needs the type checker ty: pip install 'cloche[typecheck]'"
        ) from error


def _notebook(source: str | bytes) -> str:
    """In a notebook, as in a cell, code may await at the top level."""
    data = source.encode(errors="replace") if isinstance(source, str) else source
    text = data.decode("utf-8-sig", errors="replace")
    cell = {"cell_type": "code", "metadata": {}, "outputs": [], "source": text}
    return json.dumps({"cells": [cell], "metadata": {}, "nbformat": 4, "nbformat_minor": 4})


def _project(source: str | bytes, tools: Tools, variables: Iterable[str]) -> dict[str, str]:
    """The text of each file. Variables are declared because they may hide a tool or a builtin."""
    declarations = "".join(f"{name}: _typing.Any\n" for name in variables if is_name(name))
    files = {
        "ty.toml": "",
        "cell.ipynb": _notebook(source),
        f"{_STUBS}.pyi": tools.stubs(),
        "__builtins__.pyi": f"import typing as _typing\nfrom {_STUBS} import *\n{declarations}",
    }
    for tool in tools:
        parts = tool.name.split(".")
        for depth in range(1, len(parts)):
            path = "/".join([*parts[:depth], "__init__.pyi"])
            member = f"{parts[depth]} = {_STUBS}.{'.'.join(parts[: depth + 1])}\n"
            files[path] = files.get(path, f"import {_STUBS}\n") + member
    return files


def type_problems(source: str | bytes, tools: Tools, variables: Iterable[str]) -> list[ProblemRow]:
    """A cell that ty cannot get through has that for its problem."""
    if not source or (isinstance(source, str) and source.isidentifier()):
        return []
    command = [find_ty(), "check", "cell.ipynb", "--python-version=3.14", "--output-format=concise"]
    with tempfile.TemporaryDirectory(prefix="cloche-") as folder:
        for name, text in _project(source, tools, variables).items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text, "utf-8")
        try:
            # With no environment, the user's own settings for ty have no say.
            ended = subprocess.run(
                command, cwd=folder, env={}, capture_output=True, timeout=_SECONDS, check=False
            )
        except subprocess.TimeoutExpired:
            return [("TypeError", f"the type checker took more than {_SECONDS} s", 0, "")]
    findings = _FINDING.findall(ended.stdout.decode(errors="replace"))
    if ended.returncode not in (0, 1):
        return [("TypeError", f"the type checker failed with status {ended.returncode}", 0, "")]
    if any(rule == "invalid-syntax" for _, rule, _ in findings):
        return []
    return [
        ("TypeError", f"{message} [{rule}]", int(line), "")
        for line, rule, message in findings
        if rule not in _IGNORED
    ][:_MOST_PROBLEMS]
