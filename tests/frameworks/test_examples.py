"""The examples run, and so does each block of docs/frameworks.md, with its example's names."""

import ast
import asyncio
import re
import runpy
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples/frameworks"
# In the order of the page.
OUTPUTS = {
    "pydantic_ai_agent.py": "Approving refund {'order_id': 'a-1'}\nrefunded a-1\n",
    "langchain_agent.py": "Approving refund a-1\nrefunded a-1\n",
    "openai_agent.py": 'Approving refund {"order_id": "a-1"}\nrefunded a-1\n',
    "smolagents_agent.py": "155\n",
    "dspy_rlm.py": "3\n",
}
PAGE = (ROOT / "docs/frameworks.md").read_text("utf-8")
BLOCKS = re.findall(r"^```python\n(.*?)^```$", PAGE, re.DOTALL | re.MULTILINE)


@pytest.mark.parametrize("name", sorted({*OUTPUTS, *(path.name for path in EXAMPLES.glob("*.py"))}))
def test_example(name, capsys):
    runpy.run_path(EXAMPLES / name, run_name="__main__")
    assert capsys.readouterr().out == OUTPUTS[name]


@pytest.mark.parametrize("name, block", list(zip(OUTPUTS, BLOCKS, strict=True)), ids=list(OUTPUTS))
def test_block(name, block):
    code = compile(block, "<block>", "exec", flags=ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)
    if coroutine := eval(code, runpy.run_path(EXAMPLES / name)):
        asyncio.run(coroutine)
