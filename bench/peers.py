"""Finds, and installs, the interpreters that compare.py runs."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOOLS = ROOT / ".tools"
CLOCHE, CPYTHON, MONTY, MICROPYTHON = "cloche", "CPython", "pydantic-monty", "MicroPython"


@dataclass(frozen=True)
class Peer:
    name: str
    version: str
    command: list[str] | None  # runs the file that is appended
    host: str | None  # a Python that can embed it
    why_not_embedded: str | None


def install_peers() -> None:
    """Puts CPython and MicroPython from conda-forge, and pydantic-monty, under .tools/."""

    def run(*command: str | Path) -> None:
        subprocess.run(command, check=True, stdout=sys.stderr)

    for folder, package in (("cpython", "python=3.14"), ("micropython", "micropython")):
        if (TOOLS / folder / "bin").exists():
            continue
        if not shutil.which("micromamba"):
            sys.exit(f"installing {package} needs micromamba on the PATH")
        run("micromamba", "create", "-q", "-y", "-p", TOOLS / folder, "-c", "conda-forge", package)
    run(TOOLS / "cpython/bin/python", "-m", "venv", TOOLS / "monty")
    run(TOOLS / "monty/bin/python", "-m", "pip", "install", "-q", "--upgrade", "pydantic-monty")


def locate(given: str | None, *defaults: str | Path) -> str | None:
    """The program that was asked for, or else the first of the usual ones that exists."""
    found = (shutil.which(candidate) for candidate in ([given] if given else defaults))
    return next(filter(None, found), None)


def describe(
    name: str, program: str | None, flags: list[str], host: str | None, module: str | None
) -> Peer:
    version = "(not installed)"
    if program:
        banner = subprocess.run([program, "--version"], capture_output=True, text=True, check=False)
        # "Python 3.14.0", or "MicroPython v1.26.0 on 2025-08-09; linux [GCC 14.3.0] version"
        version = banner.stdout.partition(";")[0].strip().partition(" ")[2] or "(version unknown)"
    why_not = None
    if module is None:
        why_not = "no Python API"
    elif not host or not can_import(host, module):
        why_not = "not installed"
    return Peer(name, version, [program, *flags] if program else None, host, why_not)


def can_import(python: str, module: str) -> bool:
    command = [python, "-c", f"import {module}"]
    return subprocess.run(command, capture_output=True, check=False).returncode == 0


def find_peers(
    cloche: str, python: str, cpython: str | None, monty_python: str | None, micropython: str | None
) -> list[Peer]:
    """All four, whether installed or not. An argument of None looks in .tools/ and on the PATH."""
    cpython = locate(cpython, TOOLS / "cpython/bin/python", "python3.14")
    monty_python = locate(monty_python, TOOLS / "monty/bin/python")
    monty = locate(None, Path(monty_python).with_name("monty")) if monty_python else None
    micropython = locate(micropython, TOOLS / "micropython/bin/micropython", "micropython")
    return [
        describe(CLOCHE, locate(cloche), [], locate(python), "cloche"),
        describe(CPYTHON, cpython, ["-I", "-S"], cpython, "json"),
        describe(MONTY, monty, [], monty_python, "pydantic_monty"),
        # Its default heap is too small for most workloads. This is cloche's default limit.
        describe(MICROPYTHON, micropython, ["-X", "heapsize=256M"], None, None),
    ]
