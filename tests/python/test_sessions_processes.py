"""Real processes that race for one session, or are killed, on files and on a real Redis."""

import contextlib
import multiprocessing
import os
import random
import signal
import threading
import time
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import cloche
import pytest
from cloche import Approve, Sessions
from store_faults import PATIENCE, wait_until

WRITERS = 4


@pytest.fixture(scope="module")
def processes():
    """Forks of one process that has imported everything, which are cheap."""
    context = multiprocessing.get_context("forkserver")
    preloaded = ["cloche._sessions", "cloche._cell", "cloche._interface", "pytest", "redis"]
    context.set_forkserver_preload(preloaded)
    return context


def open_sessions(store, effects, **options):
    def record(number: int) -> None:
        with open(effects, "a") as file:
            file.write(f"{number}\n")

    tools = [record, cloche.tool(record, name="gated", pause=True)]
    return Sessions(store, tools, **{"wait": PATIENCE, "lease": PATIENCE, **options})


def numbers_in(path):
    return [*map(int, path.read_text().split())] if path.exists() else []


def count_up(store, effects, barrier):
    sessions = open_sessions(store, effects)
    barrier.wait(PATIENCE)
    code = "n = globals().get('n', 0) + 1\nrecord(n)\nn"
    return [sessions.run("a", code).unwrap() for _ in range(15)]


def resume_each(store, effects, barrier):
    sessions, won = open_sessions(store, effects), []
    for id in sessions.list():
        decisions = {call.id: Approve() for call in sessions.pending(id)}
        barrier.wait(PATIENCE)
        with contextlib.suppress(RuntimeError):
            won.append(sessions.resume(id, decisions).unwrap())
    return won


def race(processes, writer, *args):
    with processes.Manager() as manager, ProcessPoolExecutor(WRITERS, processes) as pool:
        barrier = manager.Barrier(WRITERS)
        running = [pool.submit(writer, *args, barrier) for _ in range(WRITERS)]
        return sorted(value for each in running for value in each.result())


def test_racing_processes_lose_no_update_and_repeat_no_call(processes, shared_store, tmp_path):
    expected = list(range(1, 15 * WRITERS + 1))
    assert race(processes, count_up, shared_store, tmp_path / "effects") == expected
    assert numbers_in(tmp_path / "effects") == expected


def test_one_of_several_processes_resumes_each_pause(processes, shared_store, tmp_path):
    sessions = open_sessions(shared_store, tmp_path / "effects")
    for number in range(10):
        assert sessions.run(f"s{number}", "gated(n)\nn", {"n": number}).pending
    assert race(processes, resume_each, shared_store, tmp_path / "effects") == list(range(10))
    assert numbers_in(tmp_path / "effects") == list(range(10))


def kill_a_writer(sessions, chance):
    """Forks a writer and kills it. Gives the last number that it acknowledged."""
    wait_until(lambda: threading.active_count() == 1)
    reader, acknowledge = os.pipe()
    writer = os.fork()
    if writer == 0:
        try:
            while True:
                n = sessions.run("a", "n += 1\nrecord(n)\ntext = str(n) * 9000\nn").unwrap()
                os.write(acknowledge, b"%d " % n)
        finally:
            os._exit(1)
    os.close(acknowledge)
    started = time.monotonic()
    # The first cell tells how long one takes, so that the kill may land anywhere in the next.
    acknowledged = os.read(reader, 4096)
    time.sleep(chance.uniform(0, 0.7) * (time.monotonic() - started))
    os.kill(writer, signal.SIGKILL)
    assert os.waitstatus_to_exitcode(os.waitpid(writer, 0)[1]) == -signal.SIGKILL
    with open(reader, "rb") as rest:
        return int((acknowledged + rest.read()).split()[-1])


def kill_writers(store, effects):
    sessions, chance, outcomes = open_sessions(store, effects, lease=0.01), random.Random(1), []
    sessions.run("a", "n = 0\nrecord(n)")
    for _ in range(200):
        old = kill_a_writer(sessions, chance)
        check = "n, text == str(n) * 9000"
        result = sessions.run("a", check)
        unknown = [call.args["number"] for call in result.unknown_calls]
        n, is_whole = (sessions.run("a", check) if unknown else result).unwrap()
        assert is_whole
        assert (n - old, unknown) in [(0, []), (0, [old + 1]), (1, [])], (old, n, unknown)
        assert numbers_in(effects)[-1] in (n, *unknown), "a call took effect and was not reported"
        outcomes.append("unknown" if unknown else "new" if n > old else "old")
    return Counter(outcomes)


def test_a_killed_writer_leaves_the_old_session_or_the_new(processes, shared_store, tmp_path):
    with ProcessPoolExecutor(1, processes) as pool:  # a process with no threads, which may fork
        outcomes = pool.submit(kill_writers, shared_store, tmp_path / "effects").result()
    print(outcomes)
    assert len(outcomes) > 1
