"""The journal's records of format 1 still open. They are written here as the docs describe them."""

import hashlib
import hmac
import json

import cloche
import pytest
from cloche.stores import FileStore

REPORT = {
    "id": "first",
    "session": "work",
    "status": "ok",
    "value": "(1, 2)",
    "value_type": "tuple",
    "data": [1, 2],
    "data_error": None,
    "stdout": "a\n",
    "stderr": "",
    "error": None,
    "stopped_by": None,
    "calls": [],
    "pending": [],
    "unknown_calls": [],
    "usage": {"time": 0.001, "steps": 20, "peak_memory": 5000},
    "variables": {},
    "summary": "",
    "text": "a\n(1, 2)",
    "exit_code": 0,
}
CODE = "print('a'); 1, 2"
CELL = {
    "session": "work",
    "digest": hashlib.sha256(f'["work", ["{CODE}", {{}}, false]]'.encode()).hexdigest(),
    "report": REPORT,
    "output": [["stdout", "a\n"]],
}


@pytest.fixture
def write(shell):
    shell.env |= {"CLOCHE_STORE": "store", "CLOCHE_KEY": "secret", "CLOCHE_SESSION": "work"}

    def write(name, record, format=1):
        data = json.dumps(record)
        tag = hmac.new(b"secret", f"{name}\n{data}".encode(), "sha256").hexdigest()
        whole = f"cloche journal {format} {tag}\n{data}".encode()
        FileStore(shell.folder / "store/cells").save(name, whole, None)

    return write


def test_a_cell_is_known_and_does_not_run_again(shell, write):
    write("cell:first", CELL)
    assert shell.json("poll", "first") == shell.json("run", "--id", "first", CODE) == REPORT
    assert shell("run", "--id", "first", CODE)[:2] == (0, "a\n(1, 2)\n")
    assert shell("ls")[1] == ""


def test_a_cell_whose_daemon_died(shell, write):
    write("cell:first", CELL | {"report": REPORT | {"status": "running"}, "until": 1e9})
    assert shell.json("poll", "first")["stopped_by"] == "crash"


def test_a_pause_leads_to_the_cell_that_followed(shell, write):
    call = {"id": "n-1", "name": "pay", "args": {}, "line": 1, "text": "pay()"}
    paused = REPORT | {"id": "earlier", "status": "paused", "pending": [call]}
    write("cell:earlier", CELL | {"report": paused})
    write("cell:first", CELL)
    name = "after:" + hashlib.sha256(b'["work", ["n-1"]]').hexdigest()
    write(name, {"session": "work", "cell": "first"})
    assert shell.json("poll", "earlier") == REPORT


def test_a_pause_goes_on_under_its_flags(shell, write):
    refund = cloche.tool(lambda order: None, name="mt.refund", pause=True)
    sessions = cloche.Sessions(shell.folder / "store", [refund], key="secret")
    assert sessions.run("work", "mt.refund('a'); mt.refund('b'); print('long')").pending
    tools = {"toolbox": [f"{shell.folder}/mytools.py:mt"], "pause": ["mt.refund"]}
    write("flags:work", {"tools": tools, "limits": {"output": 2, "time": None}, "author": "first"})
    assert (shell("approve")[0], shell.refunds()) == (75, ["a"])
    assert shell.json("approve")["stopped_by"] == "output"


def test_a_later_format_is_named_as_such(shell, write):
    write("cell:first", CELL, format=2)
    assert "needs a later release" in shell.refusal("poll", "first")
