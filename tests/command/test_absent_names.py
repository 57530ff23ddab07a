"""The list of modules is true, and a name that only CPython has does not look like a typo."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from test_command import cloche

ROOT = Path(__file__).parents[2]


def hint_for(code):
    return json.loads(cloche("--json", "-c", code)[1])["error"]["hint"]


@pytest.mark.skipif(sys.version_info[:2] != (3, 14), reason="the names are those of CPython 3.14")
def test_the_docs_and_the_hints_are_up_to_date():
    script = ROOT / "scripts" / "generate_absent_names.py"
    done = subprocess.run(
        [sys.executable, script, "--check"], capture_output=True, text=True, check=False
    )
    assert (done.returncode, done.stderr) == (0, "")


def test_the_docs_list_the_modules_that_a_hint_offers():
    page = (ROOT / "docs" / "differences.md").read_text()
    table = page.partition("Begin generated")[2].partition("End generated")[0]
    listed = re.findall(r"`([a-z]\w*)`", " ".join(re.findall(r"^\|(.*?)\|", table, re.MULTILINE)))
    offered = hint_for("import numpy").partition("Modules here: ")[2]
    assert sorted(listed) == offered.removesuffix(".").split(", ")


@pytest.mark.parametrize(
    ("code", "name"),
    [
        ("import contextlib\ncontextlib.chdir", "contextlib.chdir"),
        ("from traceback import walk_tb", "traceback.walk_tb"),
        ("from typing import ByteString", "typing.ByteString"),
        ("import sys\nsys.modules", "sys.modules"),
        ("credits", "credits"),
        ("float.__getformat__", "float.__getformat__"),
        ("[].__sizeof__()", "object.__sizeof__"),
        ("import io\nclass Stream(io.BytesIO): pass\nStream().getbuffer()", "BytesIO.getbuffer"),
        ("import tarfile", "the module 'tarfile'"),
        ("import xml.etree.ElementTree", "the module 'xml'"),
        ("import json.tool", "the module 'json.tool'"),
        ("from json import tool", "the module 'json.tool'"),
    ],
)
def test_a_name_that_only_cpython_has(code, name):
    assert hint_for(code).startswith(f"CPython has {name}, but this sandbox does not.")


def test_a_scripts_own_class_is_not_taken_for_the_librarys():
    assert (
        hint_for("class BytesIO: get_buffer = 1\nBytesIO().getbuffer")
        == "Did you mean 'get_buffer'?"
    )
