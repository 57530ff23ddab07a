"""`clochectl attach`, in a pseudo-terminal."""

import fcntl
import os
import re
import select
import stat
import struct
import termios
import time

import pytest
from cloche._ctl.attach import is_complete
from ctl_fixture import DEADLINE, wait_until

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"
TOOLS = ("--toolbox", "mytools:mt", "--pause", "mt.refund", "--timeout", "none")


class Terminal:
    def __init__(self, shell, *arguments):
        self.near, far = os.openpty()
        shell.callback(os.close, self.near)
        fcntl.ioctl(far, termios.TIOCSWINSZ, struct.pack("4H", 40, 200, 0, 0))
        self.unread = ""
        self.process = shell.start(
            "attach",
            *arguments,
            env={"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"},
            start_new_session=True,
            preexec_fn=lambda: fcntl.ioctl(0, termios.TIOCSCTTY, 0),
            **dict.fromkeys(["stdin", "stdout", "stderr"], far),
        )
        os.close(far)
        self.expect("Ctrl-D detaches", ">>>")

    def type(self, keys, *expected):
        os.write(self.near, keys.encode())
        self.expect(*expected)

    def expect(self, *texts):
        deadline = time.monotonic() + DEADLINE
        for text in texts:
            while text not in self.unread:
                left = max(deadline - time.monotonic(), 0)
                assert select.select([self.near], [], [], left)[0], (text, self.unread)
                self.unread += os.read(self.near, 4096).decode(errors="replace")
                self.unread = re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", self.unread)
            self.unread = self.unread.partition(text)[2]

    def detach(self):
        self.type(CTRL_D)
        assert self.process.wait(DEADLINE) == 0


def test_a_person_joins_an_agents_session(shell):
    agent = shell.serve(*TOOLS).client("work")
    agent.run("orders = [20, 22]")
    terminal = Terminal(shell, "work")
    terminal.type("sum(orde\t)\r", "42", ">>>")
    terminal.type("def twice(n):\rreturn n * 2\r\r", "return")
    wait_until(lambda: "twice" in agent.variables())
    assert agent.run("twice(4)").value == 8
    terminal.type("", ">>>")
    terminal.type("1 / 0\r", "ZeroDivisionError", ">>>")

    terminal.type("print(111 * 3); exec('while True: pass')\r", "333")
    terminal.type(CTRL_C, "interrupted the script", ">>>")
    looping = agent.fire("mt.touch('looping')\nwhile True: pass")
    shell.wait_for("looping")
    terminal.type("half an entry", "entry")
    terminal.type(CTRL_C, "\n", ">>>")
    assert not agent.poll(looping, wait=0.2).done
    terminal.type(CTRL_C, "Interrupted the cell", ">>>")
    assert agent.poll(looping, wait=None).stopped_by == "interrupt"

    terminal.type("mt.refund('a')\r", "mt.refund(order='a')", "Approve it?")
    assert shell.refunds() == []
    terminal.type("y\r", "'refunded a'", ">>>")
    terminal.type("orders.append(7); len(orders) * 111\r", "333", ">>>")
    terminal.detach()

    terminal = Terminal(shell, "--session", "work")
    terminal.type(UP, "orders.append(7)")
    terminal.type("\r", "444", ">>>")
    terminal.detach()
    assert agent.run("orders").value == [20, 22, 7, 7]
    assert stat.S_IMODE((shell.folder / "data/cloche/history").stat().st_mode) == 0o600


def test_attach_needs_no_daemon(shell):
    terminal = Terminal(shell, *TOOLS)
    terminal.type("(x := mt.add(40, 2))\r", "42", ">>>")
    terminal.detach()
    assert shell("run", "x")[1] == "42\n"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("", True),
        ("await f()", True),
        ("x = )", True),
        ("x = [1,", False),
        ("x = [1,\n     2]", True),
        ("x = '''a\n", False),
        ("x = 1 + \\", False),
        ("@cache", False),
        ("if x:", False),
        ("if x:\n    ", True),
        ("if x:\n    y = 1", False),
        ("if x:\n    y = 1\n    ", True),
        ("try:\n    y = 1", False),
    ],
)
def test_enter_runs_only_a_whole_entry(text, expected):
    assert is_complete(text) is expected
