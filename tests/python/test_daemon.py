"""What a daemon adds, through the commands and the clients."""

import asyncio
import os
import socket
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date

import cloche
import pytest
from cloche.client import AsyncClient, Client, DaemonError, RequestTimeout, Unreachable
from cloche.stores import open_store
from ctl_fixture import DEADLINE, Shell, wait_until

TOOLS = ("--toolbox", "mytools:mt", "--pause", "mt.refund")
FOR_EVER = ("--timeout", "none")


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with Shell(tmp_path_factory.mktemp("daemon")) as shell:
        shell.daemon = shell.serve(*TOOLS, *FOR_EVER, "--max-memory", "64MB")
        yield shell


class Awaited:
    """Calls an AsyncClient as if it were a Client."""

    def __init__(self, *args, **options):
        self.client = AsyncClient(*args, **options)

    def __getattr__(self, name):
        return lambda *args, **options: asyncio.run(getattr(self.client, name)(*args, **options))


@pytest.fixture(params=[Client, Awaited])
def kind(request):
    return request.param


@pytest.fixture
def client(served, kind, request):
    return served.daemon.client(request.node.name, kind)


def code_of(action, *args, **options):
    with pytest.raises(DaemonError) as caught:
        action(*args, **options)
    return caught.value.code


def test_fire_poll_and_interrupt(served):
    status, out, _ = served("fire", "-s", "a", "x = 1\nprint('so far')\nwhile True: pass")
    cell = out.strip()
    wait_until(lambda: served.daemon.client().poll(cell).stdout)
    assert status == 0
    assert served("poll", cell) == (76, "so far\n", f"The cell {cell} is running.\n")
    queued = served.json("fire", "-s", "a", "x + 1")["id"]
    assert served.json("poll", queued)["status"] == "queued"
    assert served.json("ls")["sessions"] == [{"id": "a", "cells": [cell, queued]}]
    assert "interrupt it first" in served.refusal("rm", "a")
    assert served("interrupt", "-s", "a") == (0, "", "")
    assert served("poll", "--wait", cell)[:2] == (124, "so far\n")
    assert served("poll", "--wait", queued)[:2] == (0, "2\n")
    assert served.json("interrupt", "-s", "a") == {"interrupted": False}


def test_fire_on_a_fork(served):
    for code, status, left in [("x = 1", 0, "1\n"), ("x = 2\n1 / 0", 1, "1\n")]:
        cell = served("fire", "-s", "b", "--fork", code)[1].strip()
        assert served("poll", "--wait", cell)[0] == status
        assert served("run", "-s", "b", "x")[1] == left


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (("--toolbox", "mytools:other"), "started without --toolbox"),
        (("--pause", "mt.add"), "started without --pause mt.add"),
        (("--pause", "mt"), "started without --pause mt"),
        (("--files", "."), "started without --files"),
        (("--store", "elsewhere"), "another store"),
        (("--key-file", "mytools.py"), "another key"),
        (("--max-memory", "1GB"), "memory limit is 67108864"),
    ],
)
def test_flags_that_the_daemon_cannot_heed_are_refused(served, flags, words):
    message = served.refusal("run", "-s", "never", *flags, "1")
    assert words in message and "--no-daemon" in message
    assert "never" not in served.daemon.client().sessions()


def test_flags_that_agree_are_taken_from_any_folder(served):
    store = str(served.folder / "data/cloche/sessions")
    assert served("run", "-s", "c", *TOOLS, "--store", store, "1", cwd="/")[:2] == (0, "1\n")
    pid = served.daemon.process.pid
    assert served.json("run", "-s", "c", "await mt.host()")["data"][0] == pid
    assert served.json("run", "-s", "c", "--no-daemon", *TOOLS, "await mt.host()")["data"][0] != pid


def test_tools_keep_their_process_and_loop(client):
    assert client.run("await mt.host()").value == client.run("await mt.host()").value


def test_the_client_finds_the_daemon(served, kind, monkeypatch):
    for name in ("CLOCHE_URL", "CLOCHE_SOCKET", "CLOCHE_TOKEN"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("XDG_RUNTIME_DIR", str(served.runtime))
    assert kind("found").run("await mt.host()").value[0] == served.daemon.process.pid
    assert stat.S_IMODE(os.stat(served.socket).st_mode) == 0o600


def test_a_session_through_a_client(client):
    printed = []
    code = "import sys\nprint(day)\nprint('b', file=sys.stderr)\nprint('c')\nrows = [1]"
    cell = client.run(code, {"day": date(2030, 1, 2)}, on_print=lambda *each: printed.append(each))
    assert cell.ok and cell.usage.steps > 0 and cell.variables == client.variables()
    assert "".join(text for _, text in printed) == "2030-01-02\nb\nc\n"
    assert "".join(text for stream, text in printed if stream == "stderr") == cell.stderr == "b\n"
    assert client.complete("x = rows.app") == ["rows.append"]
    assert "def add(a: int, b: int) -> int" in client.prompt()
    assert client.run("rows[1]").error.type == "IndexError"
    client.delete()
    assert code_of(client.variables) == "no_session"


def test_streamed_output_is_whole_however_it_is_printed(shell):
    code = "import sys\nfor i in range(12_000): print(i); sys.stderr.write(f'{i}\\r')"
    client, printed = shell.serve("--isolation", "none", *FOR_EVER).client(), []
    cell = client.run(code, on_print=lambda *each: printed.append(each))
    assert cell.stdout.split() == cell.stderr.split() == [*map(str, range(12_000))]
    for name in ("stdout", "stderr"):
        assert "".join(text for stream, text in printed if stream == name) == cell.json[name]
    assert len(printed) < 22_000


def test_steps_stop_at_the_first_failure(client):
    ran = client.steps(["x = 1", "x + 1", "1 / 0", "x = 99"])
    assert [(cell.status, cell.value) for cell in ran] == [("ok", None), ("ok", 2), ("error", None)]
    with pytest.raises(DaemonError) as caught:
        client.steps(["x", "mt.leave()", "x = 99"])
    assert [cell.value for cell in caught.value.steps] == [1]


def test_a_slow_request_is_not_a_stopped_run(client):
    with pytest.raises(RequestTimeout) as caught:
        client.run("while True: pass", timeout=0.2)
    assert not client.poll(caught.value.cell, wait=0.1).done
    assert client.interrupt(caught.value.cell)
    assert client.poll(caught.value.cell, wait=None).stopped_by == "interrupt"
    assert not client.interrupt(caught.value.cell)
    assert client.run("while True: pass", limits=cloche.Limits(time=0.05)).stopped_by == "time"
    assert code_of(client.run, "1", limits=cloche.Limits(memory=None)) == "limit_too_high"


def test_poll_follows_a_cell_through_its_pauses(client):
    id = client.fire("print('a')\nmt.refund('x', {1j}), mt.refund('\\x1b[2K')")
    assert client.poll(id, wait=None).pending[0].args == {"order": "x", "amount": {"repr": "{1j}"}}
    assert client.approve().json["pending"][0]["text"] == "mt.refund(order='\\x1b[2K')"
    assert client.poll(id).pending == client.pending()
    assert client.deny(why="no").error.message.endswith("denied: no")
    assert (client.poll(id).status, client.poll(id).stdout) == ("error", "a\n")


@pytest.mark.parametrize(
    ("code", "shown", "why"),
    [
        ("float('nan')", "nan", "nan cannot"),
        ("b'a'", "b'a'", "bytes cannot"),
        ("{(1, 2): 3}", "{(1, 2): 3}", "key"),
        ("{1: 'a', '1': 'b'}", "{1: 'a', '1': 'b'}", "key"),
        ("x = []; x.append(x); x", "[[...]]", "holds itself"),
        ("'\\udc80'", "'\\udc80'", "surrogate"),
        ("len", "<built-in function len>", "cannot"),
        ("1 << 20000", "<int of 20001 bits>", "digits"),
    ],
)
def test_values_that_json_cannot_hold(served, code, shown, why):
    cell = served.daemon.client("values").run(code)
    assert (cell.status, cell.json["data"], cell.json["value"]) == ("ok", None, shown)
    assert why in cell.json["data_error"]
    assert isinstance(cell.value, cloche.Opaque) and cell.value.repr == shown


def test_requests_with_one_id_share_one_run(served):
    client = served.daemon.client("once")
    client.run("n = 0")
    with ThreadPoolExecutor(8) as pool:
        assert {*pool.map(lambda _: client.run("n += 1; n", id="same").value, range(16))} == {1}
    assert client.run("n").value == 1


def test_a_lost_answer_does_not_run_the_cell_again(served, kind):
    requests, path = [], str(served.runtime / f"{kind.__name__}.sock")

    def relay(listener):
        for is_lost in (True, False):
            with listener.accept()[0] as near, socket.socket(socket.AF_UNIX) as far:
                far.connect(served.socket)
                requests.append(near.recv(65536))
                far.sendall(requests[-1])
                answer = b"".join(iter(lambda: far.recv(65536), b""))
                near.sendall(answer[:-20] if is_lost else answer)

    with socket.create_server(path, family=socket.AF_UNIX) as listener:
        threading.Thread(target=relay, args=[listener], daemon=True).start()
        code = "n = globals().get('n', 0) + 1; n"
        assert kind(path, address=path).run(code).value == 1
    assert [request.split()[0] for request in requests] == [b"POST", b"GET"]
    assert served.daemon.client(path).run("n").value == 1


def test_poll_sees_an_approved_cell_run_and_a_removed_one_end(shell):
    client = shell.serve("--toolbox", "mytools:mt", "--pause", "mt").client()
    id = client.run("await mt.until('go')\nmt.add(1, 2)").id
    with ThreadPoolExecutor(1) as pool:
        pool.submit(client.approve)
        try:
            wait_until(lambda: client.poll(id).status == "running")
        finally:
            shell.touch("go")
    assert client.poll(id).pending[0].name == "mt.add"
    assert cloche.Sessions(shell.folder / "data/cloche/sessions").delete("default")
    assert client.poll(id).status == "stopped"
    assert code_of(client.delete) == "no_session"
    assert code_of(client.poll, id) == "no_cell"


def test_an_approved_cell_can_be_stopped_by_its_first_id(client):
    id = client.run("mt.refund('a')\nwhile True: pass").id
    with pytest.raises(RequestTimeout):
        client.approve(timeout=0)
    wait_until(lambda: client.poll(id).status == "running")
    assert client.interrupt(id) and client.poll(id, wait=None).stopped_by == "interrupt"


def test_an_approved_call_whose_host_died_is_reported(shell):
    daemon = shell.serve("--toolbox", "mytools:mt", "--pause", "mt", "--lease", "2")
    client = daemon.client()
    id = client.run("mt.die()").id
    with pytest.raises(Unreachable):
        client.approve()
    status, _, err = shell("approve")
    assert status == 124 and "unknown outcome" in err and "mt.die()" in err
    assert shell.json("poll", "--wait", id)["stopped_by"] == "crash"


def test_a_restart_keeps_sessions_results_and_pauses(shell):
    daemon = shell.serve(*TOOLS, *FOR_EVER, "--lease", "2")
    client, other, looping = (daemon.client(name) for name in ("kept", "paused", "looping"))
    first = client.run("n = 1; print('first'); n")
    assert other.run("mt.refund('a')").status == "paused"
    lost = looping.fire("mt.touch('started')\nwhile True: pass")
    shell.wait_for("started")
    daemon.kill()
    with pytest.raises(Unreachable) as caught:
        client.run("n = 2")
    assert caught.value.cell is None
    status, out, err = shell("run", "-s", "kept", "n += 1; n")
    assert (status, out) == (0, "2\n") and f"the daemon at {shell.socket} has died" in err
    shell.serve(*TOOLS)
    assert client.run("n = 1; print('first'); n", id=first.id).json == first.json
    assert client.run("n").value == 2
    assert (other.approve().value, shell.refunds()) == ("refunded a", ["a"])
    assert looping.poll(lost, wait=DEADLINE).stopped_by == "crash"
    assert [call.name for call in looping.run("1").unknown_calls] == ["mt.touch"]


def test_a_signal_stops_the_cells_and_saves_them(shell):
    daemon = shell.serve(*FOR_EVER)
    running = shell.start("run", *FOR_EVER, "x = 5\nprint('looping')\nwhile True: pass")
    assert running.stdout.readline() == b"looping\n"
    queued = daemon.client().fire("x = 6")
    assert "is serving at" in shell.refusal("serve")
    assert daemon.stop() == 0 and not os.path.exists(shell.socket)
    assert shell.finish(running)[0] == shell("poll", queued)[0] == 124
    assert shell("run", "x")[:2] == (0, "5\n")
    assert daemon.log.read_text() == f"Serving at {shell.socket}\n"


def test_a_cell_that_cannot_be_recorded_does_not_run(shell):
    client, cells = shell.serve("--store", "store").client(), shell.folder / "store/cells"
    client.run("x = 1")
    cells.rename(shell.folder / "moved")
    cells.touch()
    assert code_of(client.run, "x = 2", id="again") == "store_failed"
    cells.unlink()
    assert client.run("x").value == 1
    assert client.run("x = 2", id="again").ok


def test_a_socket_is_never_put_where_it_is_unsafe(shell):
    assert "is not a socket" in shell.refusal("serve", "--socket", "mytools.py")
    assert "1 to 103 bytes" in shell.refusal("serve", "--socket", "x" * 104)
    (shell.runtime / "cloche").mkdir()
    (shell.runtime / "cloche").chmod(0o777)
    assert "mode 700" in shell.refusal("serve") and "mode 700" in shell.refusal("run", "1")


def test_sessions_and_cells_are_bounded(shell):
    daemon = shell.serve(*TOOLS, "--max-sessions", "3", "--max-cells", "2")
    a, b, c, d = (daemon.client(name) for name in "abcd")
    c.run("1")
    cells = [each.fire("await mt.until('go')", id=each.session) for each in (a, b)]
    assert code_of(c.run, "1", id="later") == "too_many_cells"
    assert a.fire("await mt.until('go')", id="a") == "a"
    cells += [a.fire("") for _ in range(64)]
    assert code_of(a.fire, "") == "too_many_cells"
    shell.touch("go")
    assert all(a.poll(cell, wait=None).ok for cell in cells)
    assert c.run("1", id="later").ok
    assert code_of(d.run, "1") == code_of(c.fork, "d") == "too_many_sessions"
    c.delete()
    assert d.run("1").ok


@pytest.mark.parametrize(("flags", "count"), [((), 2), (("--isolation", "none"), 0)])
def test_sessions_are_isolated_by_default(shell, flags, count):
    daemon = shell.serve(*flags)
    assert daemon.client("a").run("x = 1").ok and daemon.client("b").run("x = 2").ok
    assert len(daemon.children()) >= count if count else daemon.children() == []


def test_two_daemons_share_one_redis(shell, redis_url):
    flags = (*TOOLS, *FOR_EVER, "--store", redis_url, "--port", "0")
    daemons = [shell.serve(*flags), shell.serve(*flags)]
    one, two = clients = [daemon.client("shared") for daemon in daemons]
    one.run("n = 0")
    with ThreadPoolExecutor(4) as pool:
        counts = pool.map(lambda index: clients[index % 2].run("n += 1; n").value, range(20))
        assert sorted(counts) == [*range(1, 21)]
        assert {*pool.map(lambda each: each.run("n += 1; n", id="same").value, clients * 2)} == {21}
    id = one.fire("mt.refund('a')")
    assert two.poll(id, wait=None).status == "paused"
    assert two.approve().value == one.poll(id).value == "refunded a"
    for stop in (lambda _: two.interrupt(), two.interrupt):
        id = one.fire("print('looping')\nwhile True: pass")
        wait_until(lambda id=id: two.poll(id).stdout == "looping\n")
        assert stop(id) and two.poll(id, wait=None).stopped_by == "interrupt"
    daemons[0].kill()
    assert (two.run("n").value, two.sessions(), shell.refunds()) == (21, ["shared"], ["a"])
    two.delete()
    assert [name for name in open_store(redis_url).list() if not name.startswith("stop:")] == []
