"""Runs the real `clochectl`, in a folder with a home, a store and a socket of its own."""

import contextlib
import json
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from cloche.client import Client

DEADLINE = 120
TOKEN = "test-token"
_SCRIPT = Path(sys.executable).with_name("clochectl")
COMMAND = [str(_SCRIPT)] if _SCRIPT.exists() else [sys.executable, "-m", "cloche._ctl"]

TOOLBOX = '''
import asyncio, os, subprocess, sys, time
from pathlib import Path

HERE = Path(__file__).parent
print("noise from loading")


class QuotaError(Exception):
    exit_code = 7


def add(a: int, b: int) -> int:
    """The sum of two numbers."""
    return a + b


def refund(order: str, amount: object = 0) -> str:
    with open(HERE / "refunds", "a") as log:
        print(order, file=log)
    return f"refunded {order}"


def over_quota() -> None:
    raise QuotaError("over quota")


def fail(code: object) -> None:
    error = KeyError("gone")
    error.exit_code = code
    raise error


def noisy() -> str:
    print("noise from print")
    os.write(1, b"noise from the descriptor\\n")
    subprocess.run(["echo", "noise from a child"], check=True)
    return "done"


def touch(name: str) -> None:
    (HERE / name).touch()


async def until(name: str) -> None:
    while not (HERE / name).exists():
        await asyncio.sleep(0.01)


def hang() -> None:
    touch("hanging")
    time.sleep(1000)


def die() -> None:
    os._exit(3)


def leave() -> None:
    sys.exit(3)


async def host() -> list[int]:
    return [os.getpid(), id(asyncio.get_running_loop())]
'''


def wait_until(condition):
    deadline = time.monotonic() + DEADLINE
    while not (value := condition()):
        assert time.monotonic() < deadline, "the condition never came true"
        time.sleep(0.01)
    return value


class Daemon:
    def __init__(self, process, log):
        self.process = process
        self.log = log

    def addresses(self):
        lines = self.log.read_text().split("\n")[:-1]
        found = [line.split(" ", 2)[2] for line in lines if line.startswith("Serving at ")]
        assert found or self.process.poll() is None, self.log.read_text()
        return found

    @property
    def address(self):
        return wait_until(self.addresses)[0]

    def client(self, session="default", kind=Client, **options):
        return kind(session, address=self.address, **{"token": TOKEN} | options)

    def children(self):
        found = []
        for path in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):  # it has ended
                if int(path.read_bytes().rpartition(b")")[2].split()[1]) == self.process.pid:
                    found.append(int(path.parent.name))
        return found

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(DEADLINE)


class Shell(contextlib.ExitStack):
    def __init__(self, folder):
        super().__init__()
        self.folder = folder
        # A background job ignores SIGINT, and so would its children, unless it has a handler.
        if signal.getsignal(signal.SIGINT) == signal.SIG_IGN:
            signal.signal(signal.SIGINT, lambda *_: None)
        # pytest's folders may have too long a path for a socket.
        self.runtime = Path(tempfile.mkdtemp(prefix="cloche-test-", dir="/tmp"))
        self.callback(shutil.rmtree, self.runtime)
        self.socket = str(self.runtime / "cloche" / "daemon.sock")
        self.env = {key: value for key, value in os.environ.items() if "CLOCHE_" not in key} | {
            "HOME": str(folder / "home"),
            "XDG_DATA_HOME": str(folder / "data"),
            "XDG_RUNTIME_DIR": str(self.runtime),
        }
        if self.env.pop("PYTHONDONTWRITEBYTECODE", None):  # or each command would compile it all
            self.env["PYTHONPYCACHEPREFIX"] = str(folder.parent / "bytecode")
        if paths := os.environ.get("PYTHONPATH"):
            self.env["PYTHONPATH"] = os.pathsep.join(map(os.path.abspath, paths.split(os.pathsep)))
        (folder / "mytools.py").write_text(TOOLBOX)

    def start(self, *arguments, env=(), **options):
        """The process is killed at the end of the test."""
        pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        options = {"cwd": self.folder, "env": self.env | dict(env)} | pipes | options
        process = self.enter_context(subprocess.Popen([*COMMAND, *arguments], **options))
        self.callback(process.kill)
        return process

    def __call__(self, *arguments, stdin=b"", **options):
        """The exit code, stdout and stderr."""
        return self.finish(self.start(*arguments, stdin=subprocess.PIPE, **options), stdin)

    def finish(self, process, stdin=None):
        out, err = process.communicate(stdin, DEADLINE)
        return process.returncode, out.decode(), err.decode()

    def json(self, command, *arguments, **options):
        return json.loads(self(command, "--json", *arguments, **options)[1])

    def refusal(self, *arguments, **options):
        code, out, err = self(*arguments, **options)
        assert (code, out) == (2, "") and "Traceback" not in err, (code, out, err)
        return err

    def serve(self, *arguments, env=()):
        descriptor, log = tempfile.mkstemp(".log", dir=self.folder)
        with open(descriptor, "wb") as file:
            env = {"CLOCHE_TOKEN": TOKEN} | dict(env)
            daemon = Daemon(self.start("serve", *arguments, env=env, stderr=file), Path(log))
        assert daemon.address
        return daemon

    def refunds(self):
        log = self.folder / "refunds"
        return log.read_text().split() if log.exists() else []

    def touch(self, name):
        (self.folder / name).touch()

    def wait_for(self, name):
        wait_until((self.folder / name).exists)
