"""Checks that includes point one way, and that the ways in use only the public headers."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHAIN = ["support", "lexer", "parser", "compiler", "vm", "builtins", "snapshot", "embed"]


def allowed(layer: str) -> set[str]:
    """The folders that the files of `layer` may include from."""
    if layer in ("regex", "split_unicode"):
        return {"support", layer}
    if layer == "bindings":
        return {"bindings", "cli", "cloche"}
    if layer not in CHAIN:
        return {layer, "cloche"}
    below = set(CHAIN[: CHAIN.index(layer) + 1])
    if "builtins" in below:
        below.add("regex")
    if layer == "embed":
        below.add("cloche")
    return below


def faults() -> list[str]:
    layers = {folder.name: folder for folder in (ROOT / "src").iterdir()}
    layers |= {name: ROOT / name for name in ("include", "bindings", "examples", "bench")}
    layers["wasm"] = ROOT / "wasm" / "native"
    return [
        f"{file.relative_to(ROOT)} may not include from {included}/"
        for layer, folder in layers.items()
        for file in folder.rglob("*")
        if file.suffix in (".h", ".cpp")
        for included in re.findall(r'^#include "(\w+)/', file.read_text("utf-8"), re.MULTILINE)
        if included in (*layers, "cloche") and included not in allowed(layer)
    ]


if __name__ == "__main__":
    sys.exit("\n".join(faults()) or 0)
