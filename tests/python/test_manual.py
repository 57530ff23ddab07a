"""Every Python example in the README and the docs runs, each by itself."""

import ast
import asyncio
import re
import sys
import types
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = [
    pytest.param(example, id=f"{page.name}-{number}")
    for page in [*ROOT.glob("README.md"), *sorted(ROOT.glob("docs/*.md"))]
    if page.name != "frameworks.md"  # tests/frameworks runs it
    for number, example in enumerate(
        re.findall(r"^```python\n(.*?)^```$", page.read_text("utf-8"), re.DOTALL | re.MULTILINE), 1
    )
]


def test_there_are_examples():
    assert EXAMPLES


@pytest.mark.parametrize("example", EXAMPLES)
def test_example(example, monkeypatch, tmp_path, request):
    if "cloche.client" in example:
        monkeypatch.delenv("CLOCHE_URL", raising=False)
        monkeypatch.setenv("CLOCHE_SOCKET", request.getfixturevalue("shell").serve().address)
    module = types.ModuleType("example")
    monkeypatch.setitem(sys.modules, "example", module)
    monkeypatch.chdir(tmp_path)
    code = compile(example, "<example>", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if coroutine := eval(code, vars(module)):
        asyncio.run(coroutine)
