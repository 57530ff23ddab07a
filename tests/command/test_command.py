"""The cloche command: build/cloche, or the one that $CLOCHE names."""

import json
import os
import platform
import pty
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = os.environ.get("CLOCHE", Path(__file__).parents[2] / "build" / "cloche")


def cloche(*arguments, stdin=""):
    done = subprocess.run(
        [COMMAND, *arguments], input=stdin, capture_output=True, text=True, timeout=30, check=False
    )
    return done.returncode, done.stdout, done.stderr


def test_only_dash_c_prints_the_last_value(tmp_path):
    script = tmp_path / "script.py"
    script.write_text("print(__name__)\n'value'")
    assert cloche(script) == (0, "__main__\n", "")
    assert cloche("-", stdin="print(1)\n2") == (0, "1\n", "")
    assert cloche("-c", "'value'") == (0, "'value'\n", "")
    assert cloche("-c", "None") == (0, "", "")


def test_an_exception():
    status, stdout, stderr = cloche("-c", "print('before')\nprnt(1)")
    assert (status, stdout) == (1, "before\n")
    assert stderr == (
        "Traceback (most recent call last):\n"
        '  File "<string>", line 2, in <module>\n'
        "    prnt(1)\n"
        "NameError: name 'prnt' is not defined\n"
        "Hint: Did you mean 'print'?\n"
    )


@pytest.mark.parametrize(
    ("status", "code", "stderr"), [("", 0, ""), ("7", 7, ""), ("-1", 255, ""), ("'no'", 1, "no\n")]
)
def test_exit(status, code, stderr):
    assert cloche("-c", f"import sys\nsys.exit({status})") == (code, "", stderr)


@pytest.mark.parametrize(
    ("flag", "code", "stop"),
    [
        ("--timeout=0.1", "while True: pass", "time"),
        ("--timeout=0.2", "import time\ntime.sleep(60)", "wall"),
        ("--max-memory=1MB", "'x' * 2**21", "memory"),
        ("--max-output=1KB", "while True: print(1)", "output"),
        ("--max-steps=1000", "while True: pass", "steps"),
    ],
)
def test_limits(flag, code, stop):
    status, stdout, _ = cloche(flag, "--json", "-c", code)
    result = json.loads(stdout)
    assert (status, result["status"], result["stopped_by"]) == (124, "stopped", stop)
    assert cloche(flag, "-c", code)[2].startswith("Stopped at line")


def test_json():
    result = json.loads(cloche("--json", "-c", r"print('é\"\x01\\'); ['a']")[1])
    assert set(result.pop("usage")) == {"time", "steps", "peak_memory"}
    assert result == {
        "status": "ok",
        "value": "['a']",
        "stdout": 'é"\x01\\\n',
        "stderr": "",
        "error": None,
        "stopped_by": None,
    }
    error = json.loads(cloche("--json", "-c", r"raise ValueError('\ud800')")[1])["error"]
    assert (error["type"], error["message"], error["line"]) == ("ValueError", "\ud800", 1)


def test_inputs():
    assert cloche("--input", 'a={"b": [1.5, null]}', "-c", "a")[1] == "{'b': [1.5, None]}\n"


@pytest.mark.parametrize(
    "now", ["86400.5", "1970-01-02T00:00:00.5Z", "1970-01-02 01:00:00.5+01:00"]
)
def test_now_and_seed(now):
    arguments = [
        "--now",
        now,
        "--seed",
        "1",
        "-c",
        "import random, time\ntime.time(), random.random()",
    ]
    assert cloche(*arguments) == cloche(*arguments)
    assert cloche(*arguments)[1].startswith("(86400.5, ")


def test_dis_runs_nothing():
    status, stdout, _ = cloche("--dis", "-c", "print('a' + b)")
    assert status == 0 and "print" in stdout
    assert cloche("--dis", "-c", "(")[0] == 1


@pytest.mark.parametrize(
    "arguments",
    [
        ["--nonsense"],
        ["--timeout"],
        ["--timeout", "soon"],
        ["--max-memory", "-1"],
        ["--now", "2030-02-30"],
        ["--input", "a=nonsense"],
        ["--input", "a;b=1"],
        ["no-such-file.py"],
        ["."],
        ["a.py", "-c", "1"],
    ],
)
def test_usage_errors(arguments):
    status, stdout, stderr = cloche(*arguments)
    assert (status, stdout) == (2, "")
    assert stderr.startswith("cloche: ")


def test_the_repl():
    terminal, stdin = pty.openpty()
    typed = (
        "def f(n):\n    n += 1\n    return n\n\n1 / 0\nf(\n41)\nimport sys; sys.exit()\n'late'\n"
    )
    os.write(terminal, typed.encode() + b"\x04")
    done = subprocess.run([COMMAND], stdin=stdin, capture_output=True, timeout=30, check=True)
    os.close(terminal)
    os.close(stdin)
    assert done.stdout.decode().splitlines()[1:] == [">>> ... ... ... >>> >>> ... 42", ">>> "]
    assert b"ZeroDivisionError" in done.stderr


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_output_that_cannot_be_written_is_an_error():
    with open("/dev/full", "w") as full:
        done = subprocess.run(
            [COMMAND, "-c", "print(1)"], stdout=full, stderr=subprocess.PIPE, text=True, check=False
        )
    assert (done.returncode, done.stderr) == (
        1,
        "cloche: some of the output could not be written\n",
    )


@pytest.mark.skipif(platform.libc_ver()[0] != "glibc", reason="only glibc is asked to trim")
def test_holes_between_live_blocks_do_not_stay_resident():
    if b"__asan_init" in Path(COMMAND).read_bytes():
        pytest.skip("the sanitizer has its own allocator")
    code = (
        "pins = []\n"
        "for size in 1100, 40_000, 1_100_000:\n"
        "    pins.append([b'a' * size for _ in range(50_000_000 // size)][::28])\n"
        "for _ in range(4):\n"
        "    large = b'a' * 55_000_000\n"
    )
    # A child's peak starts at its parent's, so the parent has to be small.
    measure = (
        "import resource, subprocess, sys\n"
        "status = subprocess.call(sys.argv[1:])\n"
        "print(status, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024)"
    )
    command = [sys.executable, "-c", measure, COMMAND, "--max-memory", "64MB", "-c", code]
    status, megabytes = map(int, subprocess.check_output(command, timeout=30).split())
    assert status == 124
    assert megabytes < 192
