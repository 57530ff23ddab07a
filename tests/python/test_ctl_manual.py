"""The shell examples in the docs of `clochectl` and the daemon run as they are written."""

import json
import os
import re
import shlex
import signal
import subprocess
from pathlib import Path

import pytest
from ctl_fixture import COMMAND, DEADLINE

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page, kind):
    text = (DOCS / page).read_text("utf-8")
    return re.findall(rf"^```{kind}\n(.*?)^```$", text, re.DOTALL | re.MULTILINE)


@pytest.fixture
def start(shell):
    """Starts a script, with stdout and stderr in one pipe."""
    command = shell.folder / "bin" / "clochectl"
    command.parent.mkdir()
    command.write_text(f'#!/bin/sh\nexec {shlex.join(COMMAND)} "$@"\n')
    command.chmod(0o755)
    (shell.folder / "mytools.py").unlink()
    env = shell.env | {"PATH": f"{command.parent}:{shell.env['PATH']}", "no_proxy": "*"}
    options = {"cwd": shell.folder, "env": env, "text": True, "start_new_session": True}

    def end(process):
        if process.poll() is None:
            os.killpg(process.pid, signal.SIGKILL)

    def start(script):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        process = shell.enter_context(subprocess.Popen(["sh", "-ec", script], **pipes, **options))
        shell.callback(end, process)
        return process

    return start


def check_prints(start, script):
    process = start(script)
    lines = process.communicate(timeout=DEADLINE)[0].splitlines()
    assert process.returncode == 0 and re.search("# prints (.*)", script)[1] in lines, lines


def test_the_commands(start):
    [script], [console] = blocks("clochectl.md", "sh"), blocks("clochectl.md", "console")
    check_prints(start, script)
    transcript = ""
    for command in re.findall(r"^\$ (.*)", console, re.MULTILINE):
        transcript += f"$ {command}\n{start(command).communicate(timeout=DEADLINE)[0]}"
    nonce = re.compile("[0-9a-f]{16}")
    assert nonce.sub("", transcript) == nonce.sub("", console)


def test_the_daemon(start):
    serve, fire, curl = blocks("daemon.md", "sh")
    assert start(serve).stdout.readline().startswith("Serving at ")
    check_prints(start, fire)
    answer = start(curl).communicate(timeout=DEADLINE)[0]
    assert json.loads(answer)["data"] == 42
