"""Isolated sessions, seen from outside: their workers' confinement, deaths and reuse."""

import asyncio
import gc
import os
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import cloche
import pytest
from cloche import _isolation

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

LANGUAGE = Path(__file__).parents[1] / "language"
SMALL = cloche.Limits(memory="16MB")


def echo(value: object) -> object:
    return value


def isolated(tools=(), **options):
    return cloche.Session(tools, isolation="process", **options)


def worker_of(session):
    if not session._sandbox.worker_pid():
        assert session.run("").ok
    return session._sandbox.worker_pid()


def is_alive(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


def wait_until(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.002)


def kill(session):
    pid = session._sandbox.worker_pid()
    assert pid > 0
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not is_alive(pid))


def host(script):
    return subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True)


@pytest.fixture(autouse=True)
def empty_pool(monkeypatch):
    gc.collect()
    monkeypatch.delenv("CLOCHE_IDLE_WORKERS", raising=False)
    _isolation.set_up()
    yield
    monkeypatch.undo()
    _isolation.set_up()


@pytest.fixture
def no_reuse(monkeypatch):
    monkeypatch.setenv("CLOCHE_IDLE_WORKERS", "0")
    _isolation.set_up()


def test_a_worker_has_nothing_of_its_host(tmp_path):
    with open(tmp_path / "secret", "w") as file:
        os.set_inheritable(file.fileno(), True)
        session = isolated(limits=SMALL)
        folder = Path(f"/proc/{worker_of(session)}")
    assert (folder / "environ").read_bytes() == b""
    targets = sorted(os.readlink(each).partition(":")[0] for each in (folder / "fd").iterdir())
    assert targets == ["pipe", "socket"]
    assert os.readlink(folder / "cwd") == "/"
    assert os.getsid(worker_of(session)) != os.getsid(0)
    assert "python3" not in (folder / "maps").read_text().replace(_isolation.WORKER, "")
    status = (folder / "status").read_text()
    assert "Seccomp:\t2" in status and "NoNewPrivs:\t1" in status
    limits = dict(re.findall(r"^Max (.*?)  +(\w+)", (folder / "limits").read_text(), re.MULTILINE))
    assert {limits[name] for name in ("processes", "open files", "core file size")} == {"0"}
    assert int(limits["address space"]) < 512 << 20


def test_a_cell_with_more_memory_gets_the_address_space_for_it():
    session = isolated(limits=cloche.Limits(memory="1MB"))
    assert session.run("1").ok
    assert session.run("len(bytes(300 << 20))", limits=cloche.Limits(memory="1GB")).ok


def test_the_language_tests_pass_inside_the_filter():
    programs = sorted(LANGUAGE.rglob("*.out"))
    assert programs
    for expected in programs:
        source = expected.with_suffix(".py").read_bytes()
        result = cloche.run(source, isolation="process", limits=cloche.Limits(time=300), now=1.8e9)
        assert (result.stopped_by, result.stdout) == (None, expected.read_text("utf-8")), expected


def test_a_worker_that_dies_in_a_cell_is_a_crash_and_is_replaced(run):
    def die() -> None:
        for pid in children():
            os.kill(pid, signal.SIGSEGV)

    def children():
        tasks = Path("/proc/self/task").glob("*/children")
        pids = {int(pid) for task in tasks for pid in task.read_text().split()}
        return [pid for pid in pids - before if is_alive(pid)]

    before = set()
    before = set(children())
    code = "print('so far')\necho(1)\ndie()\nwhile True: pass"
    result = run(code, tools=[echo, die], isolation="process")
    assert (result.status, result.stopped_by, result.stdout) == ("stopped", "crash", "so far\n")
    assert "worker process was killed by signal 11" in result.text
    assert "variables, functions and imports of this session were lost" in result.text
    assert "Already done, do not repeat: echo(value=1) at line 2, die() at line 3" in result.text
    assert run("1 + 2", isolation="process").value == 3


def test_after_a_crash_a_session_has_its_tools_and_options_and_new_call_ids():
    tools = cloche.Tools(echo, errors=[subprocess.SubprocessError])
    session = isolated(tools, modules=["math"], preflight=None)
    first = session.run("kept = echo(1)").calls[0].id
    kill(session)
    assert session.variables() == {}
    result = session.run("echo(2)")
    assert (result.stopped_by, result.calls) == ("crash", [])
    result = session.run("SubprocessError\necho(3)")
    assert result.value == 3 and result.calls[0].id != first
    assert session.run("kept").error.type == "NameError"
    assert session.run("import json").error.type == "ModuleNotFoundError"


def test_a_crash_is_reported_by_a_cell_whatever_found_it_first():
    session = isolated()
    session.run("x = 1")
    kill(session)
    assert session.complete("x") == []
    assert "was killed by signal 9" in session.check("x")[0].message
    with pytest.raises(KeyError):
        session.get("x")
    for save in (session.dump, session.fork):
        with pytest.raises(cloche.SnapshotError, match="signal 9.*variables are lost"):
            save()
    assert session.run("1").stopped_by == "crash"
    assert session.run("1").ok


def test_an_approved_call_does_not_run_for_a_worker_that_died_in_the_pause():
    made = []
    session = isolated([cloche.tool(made.append, name="pay", pause=True)])
    (call,) = session.run("pay(5)").pending
    kill(session)
    assert session.resume({call.id: cloche.Approve()}).stopped_by == "crash"
    assert made == []
    assert session.run("1").ok


def test_a_worker_that_hangs_is_killed():
    session = isolated(limits=SMALL)
    pid = worker_of(session)
    os.kill(pid, signal.SIGSTOP)
    result = session.run("1", limits=cloche.Limits(time=0.1))
    assert result.stopped_by == "crash" and "stopped answering" in result.text
    assert not is_alive(pid)
    assert session.run("1").ok


def test_cancelling_arun_gets_away_from_a_hung_worker_that_has_no_time_limit():
    session = isolated(limits=cloche.Limits(time=None, wall=None, memory="16MB"))
    os.kill(worker_of(session), signal.SIGSTOP)

    async def give_up():
        with pytest.raises(asyncio.TimeoutError):
            await asyncio.wait_for(session.arun("1"), 0.2)

    asyncio.run(give_up())
    assert session.run("1").stopped_by == "crash"
    assert session.run("1").ok


def test_a_worker_that_died_in_the_pool_is_passed_over():
    with isolated() as session:
        pid = worker_of(session)
    os.kill(pid, signal.SIGKILL)
    wait_until(lambda: not is_alive(pid))
    assert isolated().run("1 + 2").value == 3


def writable_memory(pid):
    spans = re.findall(r"^(\w+)-(\w+) rw", Path(f"/proc/{pid}/maps").read_text(), re.MULTILINE)
    with open(f"/proc/{pid}/mem", "rb", buffering=0) as memory:
        return b"".join(
            os.pread(memory.fileno(), int(end, 16) - int(start, 16), int(start, 16))
            for start, end in spans
        )


def test_a_reused_worker_keeps_nothing_of_the_session_before():
    secret = os.urandom(8).hex()
    code = f"""
import json, re, sys
sys.setrecursionlimit(5000)
print(given, '{secret}')
rows = [json.loads(json.dumps([given * n])) for n in range(200)]
re.findall(given + '+', echo(f'{{given!r:>40}}'))
"""
    with isolated([echo]) as first:
        assert first.run(code, {"given": secret}).value == [secret]
        pid = worker_of(first)
        assert secret.encode() in writable_memory(pid)
    second = isolated()
    assert worker_of(second) == pid
    assert secret.encode() not in writable_memory(pid)
    assert second.run("import sys\nsys.getrecursionlimit()").value == 1000
    assert second.run("echo").error.type == second.run("rows").error.type == "NameError"


def test_a_worker_that_has_grown_is_not_reused():
    with isolated() as session:
        assert session.run("len('x' * 5_000_000)").ok
        pid = worker_of(session)
    assert not is_alive(pid)


def test_only_so_many_workers_stay_idle():
    sessions = [isolated() for _ in range(12)]
    pids = {worker_of(session) for session in sessions}
    assert len(pids) == 12
    sessions.clear()
    assert sum(map(is_alive, pids)) == 8


@pytest.mark.parametrize("how", ["run", "arun", "paused"])
def test_dropping_a_session_frees_its_worker_with_no_collection(no_reuse, how):
    async def later() -> None:
        await asyncio.sleep(0)

    session = isolated([later, cloche.tool(echo, pause=True)])
    code = "await later()" + "\necho(1)" * (how == "paused")
    gc.disable()
    try:
        result = asyncio.run(session.arun(code)) if how == "arun" else session.run(code)
        pid = worker_of(session)
        del session
        wait_until(lambda: not Path(f"/proc/{pid}").exists())
    finally:
        gc.enable()
    assert result.status == ("paused" if how == "paused" else "ok")


def test_closing_frees_the_worker_at_once(no_reuse):
    session = isolated()
    pid = worker_of(session)
    session.close()
    assert not Path(f"/proc/{pid}").exists()


def test_a_worker_outlives_the_thread_that_started_it():
    session = isolated()
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(session.run, "x = 1").result().ok
    assert session.run("x").value == 1


def test_many_threads_share_the_pool():
    def work(number):
        return cloche.run("echo(n) * 2", tools=[echo], inputs={"n": number}, isolation="process")

    with ThreadPoolExecutor(12) as threads:
        assert [result.value for result in threads.map(work, range(200))] == [*range(0, 400, 2)]


def test_workers_end_with_their_host_whatever_they_are_doing():
    script = """
import os, signal, cloche
def report(*_):
    print(*(session._sandbox.worker_pid() for session in sessions), flush=True)
sessions = [cloche.Session(isolation="process", on_print=report) for _ in range(3)]
idle, frozen, busy = sessions
for session in sessions:
    session.run("1")
os.kill(frozen._sandbox.worker_pid(), signal.SIGSTOP)
if os.fork() == 0:
    os.read(0, 1)  # outlives its parent
    os._exit(0)
busy.run("print(end='.')\\nwhile True: pass", limits=cloche.Limits(time=None))
"""
    command = [sys.executable, "-c", script]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        pids = [int(pid) for pid in process.stdout.readline().split()]
        assert len(pids) == 3 and all(map(is_alive, pids))
        process.kill()
        wait_until(lambda: not any(map(is_alive, pids)))


def test_a_forked_host_leaves_its_parents_workers_alone():
    script = """
import os, cloche
used, dropped = cloche.Session(isolation="process"), cloche.Session(isolation="process")
used.run("x = 1"), dropped.run("x = 2"), cloche.run("1", isolation="process")
if os.fork() == 0:
    del dropped
    print(used.run("x = 3").text.splitlines()[0])
    print(used.run("x = 4; x").value, cloche.run("5", isolation="process").value)
    raise SystemExit
os.wait()
print(used.get("x"), dropped.get("x"), cloche.run("6", isolation="process").value)
"""
    assert host(script).communicate()[0].splitlines() == [
        "Stopped: the session's worker process belongs to the process that this one was forked from",
        "4 5",
        "1 2 6",
    ]


def test_a_host_with_no_standard_streams_that_ignores_its_children():
    script = """
import os, signal, cloche
out = os.dup(1)
signal.signal(signal.SIGCHLD, signal.SIG_IGN)
os.closerange(0, 3)
session = cloche.Session(isolation="process")
first = session.run("1 + 2").value
os.kill(session._sandbox.worker_pid(), signal.SIGKILL)
os.write(out, f"{first} {session.run('1').stopped_by} {session.run('4').value}".encode())
"""
    assert host(script).communicate()[0] == "3 crash 4"


def test_a_worker_that_cannot_start_is_an_oserror_and_the_session_can_try_again(tmp_path):
    _isolation.set_up(str(tmp_path / "absent"))
    session = isolated([echo])
    with pytest.raises(FileNotFoundError, match="cannot start the worker .*absent"):
        session.run("echo(1)")
    _isolation.set_up()
    assert session.run("echo(1)").value == 1


def test_a_value_with_no_end_is_a_memory_stop():
    class Endless(dict):
        def __iter__(self):
            return iter("k")

        def keys(self):
            return ["k"]

        def __getitem__(self, key):
            return ["x" * 10_000, Endless()]

    session = isolated({"endless": Endless}, limits=cloche.Limits(memory="1MB"))
    assert session.run("kept = 1\nendless()").stopped_by == "memory"
    assert session.run("1", {"value": "x" * 20_000_000}).stopped_by == "memory"
    assert session.run("kept").value == 1


def test_bad_settings_are_refused(monkeypatch):
    with pytest.raises(ValueError, match='isolation must be "process" or None, not True'):
        cloche.Session(isolation=True)
    monkeypatch.setenv("CLOCHE_IDLE_WORKERS", "many")
    with pytest.raises(ValueError, match="CLOCHE_IDLE_WORKERS must be a whole number"):
        _isolation.set_up()
