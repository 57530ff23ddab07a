"""Real processes that race for one session, or are killed, on files and on a real Redis."""

import contextlib
import multiprocessing
import os
import random
import time
from concurrent.futures import ProcessPoolExecutor

import cloche
import pytest
from cloche import Approve, Sessions
from store_faults import PATIENCE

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


def write_until_killed(store, effects, acknowledge):
    sessions = open_sessions(store, effects, lease=0.005)
    code = "n += 1\nrecord(n)\ntext = str(n) * 20_000\nn"
    while True:
        os.write(acknowledge.fileno(), b"%d " % sessions.run("a", code).unwrap())


def test_a_writer_that_is_killed_leaves_the_old_session_or_the_new(
    processes, shared_store, tmp_path
):
    effects, chance, outcomes = tmp_path / "effects", random.Random(1), []
    sessions = open_sessions(shared_store, effects)
    sessions.run("a", "n = 0")
    for _ in range(200):
        effects.unlink(missing_ok=True)
        reader, acknowledge = processes.Pipe(duplex=False)
        writer = processes.Process(
            target=write_until_killed, args=(shared_store, effects, acknowledge)
        )
        writer.start()
        try:
            acknowledge.close()
            # The second cell tells how long one takes, so that the kill may land anywhere in one.
            acknowledged = os.read(reader.fileno(), 4096)
            started = time.monotonic()
            acknowledged += os.read(reader.fileno(), 4096)
            time.sleep(chance.uniform(0, 1.5) * (time.monotonic() - started))
        finally:
            writer.kill()
            writer.join()
        assert writer.exitcode == -9
        with reader:
            old = int((acknowledged + os.read(reader.fileno(), 65536)).split()[-1])

        check = "n, text == str(n) * 20_000"
        result = sessions.run("a", check)
        unknown = [call.args["number"] for call in result.unknown_calls]
        n, is_whole = (sessions.run("a", check) if unknown else result).unwrap()
        assert is_whole and (n - old, unknown) in [(0, []), (0, [old + 1]), (1, [])]
        assert numbers_in(effects)[-1] in (n, *unknown)  # no call took effect unreported
        outcomes.append("unknown" if unknown else "new" if n > old else "old")
    print({outcome: outcomes.count(outcome) for outcome in set(outcomes)})
    assert len(set(outcomes)) > 1
