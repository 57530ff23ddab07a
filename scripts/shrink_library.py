"""Copies the library's Python files without what no script can see, for the WebAssembly build.

python scripts/shrink_library.py FROM TO
"""

import ast
import io
import shutil
import sys
import tokenize
from pathlib import Path


def without_annotations(source: str) -> str:
    """Also drops comments. The compiler ignores the annotations of the library's functions."""
    tree = ast.parse(source)
    for node in ast.walk(tree):
        if isinstance(node, ast.arg):
            node.annotation = None
        elif isinstance(node, (ast.FunctionDef, ast.AsyncFunctionDef)):
            node.returns = None
        elif isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            node.body = [ast.Pass()]
    return ast.unparse(tree)


def narrowed(source: str) -> str:
    """Indents by one space, and drops blank lines, but not within a string."""
    tokens = tokenize.generate_tokens(io.StringIO(source).readline)
    within = {line for token in tokens for line in range(token.start[0] + 1, token.end[0] + 1)}
    lines = []
    for number, line in enumerate(source.split("\n"), 1):
        code = line.lstrip(" ")
        if number in within:
            lines.append(line)
        elif code:
            lines.append(" " * ((len(line) - len(code)) // 4) + code)
    return "\n".join(lines) + "\n"


def main(root: Path, output: Path) -> None:
    shutil.rmtree(output, ignore_errors=True)
    for file in root.rglob("*.py"):
        plain = without_annotations(file.read_text("utf-8"))
        small = narrowed(plain)
        if ast.unparse(ast.parse(small)) != plain:
            sys.exit(f"narrowing {file} has changed its meaning")
        copy = output / file.relative_to(root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        copy.write_text(small, "utf-8")


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
