"""A daemon under load. pytest does not collect this by itself: scripts/suites/daemon runs it."""

import asyncio
import itertools
import random
import threading
import time
from concurrent.futures import ThreadPoolExecutor

from cloche.client import AsyncClient, Unreachable
from ctl_fixture import DEADLINE, wait_until

KILLS, WRITERS = 10, 12
SESSIONS, CLIENTS, ROUNDS = 1000, 50, 3


class Writer:
    """Appends 0, 1, 2... to a list in one session, and sends each cell until it has an answer."""

    def __init__(self, client):
        self.client = client
        self.acknowledged = []
        self.mishaps = 0
        assert client.run("log = []").ok

    def work(self, is_over):
        for number in itertools.count():
            if is_over.is_set():
                return
            if self.send(number).ok:
                self.acknowledged.append(number)
            else:
                self.mishaps += 1

    def send(self, number):
        code, id = f"log.append({number}); {number}", f"{self.client.session}-{number}"
        deadline = time.monotonic() + DEADLINE
        while time.monotonic() < deadline:
            try:
                return self.client.run(code, id=id, timeout=DEADLINE)
            except Unreachable:
                self.mishaps += 1
                time.sleep(0.05)
        raise AssertionError("the daemon did not come back")


def test_kill_loses_no_acknowledged_cell_and_runs_none_twice(shell, shared_store):
    flags = ("--store", shared_store, "--lease", "3")
    daemon, is_over, chance = shell.serve(*flags), threading.Event(), random.Random(1)
    writers = [Writer(daemon.client(f"writer{number}")) for number in range(WRITERS)]

    def all_progress():
        counts = [len(each.acknowledged) for each in writers]
        wait_until(
            lambda: (
                any(task.done() for task in tasks)
                or all(len(each.acknowledged) > n + 2 for each, n in zip(writers, counts))
            )
        )

    with ThreadPoolExecutor(WRITERS) as pool:
        tasks = [pool.submit(each.work, is_over) for each in writers]
        try:
            for _ in range(KILLS):
                all_progress()
                time.sleep(chance.random() / 4)
                daemon.kill()
                daemon = shell.serve(*flags)
            all_progress()
        finally:
            is_over.set()
        for task in tasks:
            task.result()
    daemon.kill()
    shell.serve(*flags)
    for each in writers:
        log = each.client.run("log").value
        assert set(each.acknowledged) <= set(log)
        assert log == sorted(set(log))
        last = each.acknowledged[-1]
        assert each.client.poll(f"{each.client.session}-{last}").value == last
    assert any(each.mishaps for each in writers), "no kill met a request"
    total = sum(len(each.acknowledged) for each in writers)
    print(f"\n{total} acknowledged cells were all there after {KILLS + 1} kills")


def test_many_sessions_keep_their_own_state_beside_an_endless_loop(shell):
    daemon = shell.serve("--timeout", "none")
    address, endless = daemon.address, daemon.client("session0")
    endless.run("name, count = 'session0', 0")
    looping = endless.fire("print('looping')\nwhile True: count += 1")
    wait_until(lambda: endless.poll(looping).stdout)

    async def visit(names, turn):
        for name in names:  # all clients draw from one iterator
            client = AsyncClient(name, address=address)
            code = "count += 1" if turn else f"name, count = {name!r}, 0"
            cell = await client.run(f"{code}\nprint(name)\nname, count", timeout=DEADLINE)
            assert (cell.value, cell.stdout) == ([name, turn], f"{name}\n"), cell

    async def visit_all():
        for turn in range(ROUNDS):
            names = [f"session{number}" for number in range(1, SESSIONS)]
            random.Random(turn).shuffle(names)
            shared = iter(names)
            await asyncio.gather(*(visit(shared, turn) for _ in range(CLIENTS)))

    started = time.monotonic()
    asyncio.run(visit_all())
    seconds = time.monotonic() - started
    assert endless.poll(looping).status == "running"
    assert len(endless.sessions()) == SESSIONS
    assert len(daemon.children()) < SESSIONS // 4
    assert endless.interrupt() and endless.poll(looping, wait=None).stopped_by == "interrupt"
    assert endless.run("name, count > 0").value == ["session0", True]
    assert daemon.stop() == 0 and daemon.log.read_text() == f"Serving at {address}\n"
    print(f"\n{ROUNDS * (SESSIONS - 1)} cells from {CLIENTS} clients took {seconds:.1f} s")
