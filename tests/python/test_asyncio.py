"""asyncio inside the sandbox, where it meets the host, cells and stops."""

import asyncio
import datetime

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")

NOW = datetime.datetime(2025, 1, 1, tzinfo=datetime.timezone.utc)


def new_session(*tools, **options):
    session = cloche.Session(list(tools), **options)
    assert session.run("import asyncio").ok
    return session


def test_calls_at_different_depths_are_open_together():
    arrived = []

    async def meet(name):
        arrived.append(name)
        while len(arrived) < 3:
            await asyncio.sleep(0.001)
        return name

    code = """
async def deep():
    async with asyncio.TaskGroup() as group:
        task = group.create_task(asyncio.wait_for(meet("c"), 5))
    return task.result()

await asyncio.gather(meet("a"), asyncio.shield(meet("b")), deep())
"""
    assert new_session(meet).run(code).value == ["a", "b", "c"]


def test_a_semaphore_bounds_the_hosts_concurrency():
    active, counts = set(), []

    async def fetch(number):
        active.add(number)
        counts.append(len(active))
        await asyncio.sleep(0.005)
        active.remove(number)
        return number

    code = """
limit = asyncio.Semaphore(3)
async def limited(number):
    async with limit:
        return await fetch(number)

await asyncio.gather(*map(limited, range(9)))
"""
    assert new_session(fetch).run(code).value == list(range(9))
    assert max(counts) == 3


def test_a_timeout_cancels_the_hosts_call_while_the_script_goes_on():
    events = []

    async def hang():
        try:
            await asyncio.sleep(60)
        except asyncio.CancelledError:
            events.append("cancelled")
            raise

    async def report():
        await asyncio.sleep(0.02)
        return list(events)

    code = """
try:
    await asyncio.wait_for(hang(), 0.05)
except TimeoutError:
    seen = await report()
seen
"""
    assert new_session(hang, report).run(code).value == ["cancelled"]


def test_a_busy_task_does_not_starve_a_call():
    async def answer():
        return 42

    code = """
task = asyncio.create_task(answer())
while not task.done():
    await asyncio.sleep(0)
task.result(), asyncio.iscoroutinefunction(answer)
"""
    assert new_session(answer).run(code).value == (42, True)


def test_a_reply_that_comes_during_a_blocking_call_is_not_lost():
    async def quick():
        return "quick"

    def blocking():
        return "blocking"

    code = """
task = asyncio.create_task(quick())
await asyncio.sleep(0)
blocking(), asyncio.new_event_loop().run_until_complete(asyncio.sleep(0.02)), await task
"""
    assert new_session(quick, blocking).run(code).value == ("blocking", None, "quick")


def test_run_works_in_a_cell_that_awaits():
    code = """
task = asyncio.create_task(asyncio.sleep(0.001, "outer"))
async def main():
    return await task

asyncio.run(main()), await asyncio.sleep(0, "top")
"""
    assert new_session().run(code).value == ("outer", "top")


@pytest.mark.parametrize(
    "wait",
    [
        "await asyncio.Queue().get()",
        "await asyncio.gather(asyncio.Event().wait())",
        "await asyncio.sleep(float('inf'))",
        "async with asyncio.TaskGroup() as group: group.create_task(asyncio.Event().wait())",
    ],
)
def test_a_deadlock_is_an_error_at_the_line_that_waits(wait):
    error = new_session().run(f"async def main():\n    {wait}\nasyncio.run(main())").error
    assert (error.type, error.line) == ("RuntimeError", 2)
    assert error.message.startswith("deadlock")


def test_tasks_that_wait_for_each_other_can_be_cancelled():
    code = """
async def follow(index):
    await tasks[index]

tasks = [asyncio.create_task(follow(1)), asyncio.create_task(follow(0))]
await tasks[0]
"""
    session = new_session()
    assert session.run(code).error.message.startswith("deadlock")
    assert session.run("[task.cancelled() for task in tasks]").value == [True, True]


def test_a_pinned_clock_orders_timers_exactly():
    code = """
loop, log = asyncio.get_running_loop(), []
start = loop.time()
async def tick(name, delay, times):
    for _ in range(times):
        await asyncio.sleep(delay)
        log.append((name, round((loop.time() - start) * 1e6)))

await asyncio.gather(tick("a", 0.001, 3), tick("b", 0.003, 1))
log
"""
    expected = [("a", 1000), ("a", 2000), ("b", 3000), ("a", 3000)]
    assert new_session(now=NOW).run(code).value == expected


def test_a_lost_exception_is_reported_and_a_retrieved_one_is_not():
    code = """
async def fail(word):
    raise ValueError(word.upper())

asyncio.create_task(fail("lost"))
await asyncio.gather(fail("seen"), return_exceptions=True)
"""
    stderr = new_session().run(code).stderr
    assert stderr.startswith("Task exception was never retrieved")
    assert "ValueError: LOST" in stderr
    assert "SEEN" not in stderr


def test_a_stop_leaves_no_loop_running_and_no_dead_waiter():
    code = """
queue = asyncio.Queue()
asyncio.create_task(queue.get())
await asyncio.sleep(0)
while True:
    pass
"""
    session = new_session()
    assert session.run(code, limits=cloche.Limits(steps=100_000)).stopped_by == "steps"
    assert session.run("asyncio.get_running_loop()").error.message == "no running event loop"
    code = """
getter = asyncio.create_task(queue.get())
await asyncio.sleep(0)
queue.put_nowait("item")
await getter, len(asyncio.all_tasks())
"""
    assert session.run(code).value == ("item", 1)


def test_a_scripts_own_loop_runs_again_after_a_stop():
    async def hang():
        await asyncio.sleep(60)

    session = new_session(hang)
    code = (
        "loop = asyncio.new_event_loop()\nloop.run_until_complete(task := loop.create_task(hang()))"
    )
    assert session.run(code, limits=cloche.Limits(wall=0.1)).stopped_by == "wall"
    assert session.run("loop.run_until_complete(asyncio.sleep(0.001, 1))").value == 1
    assert "was cancelled" in session.run("loop.run_until_complete(task)").error.message


def test_a_stop_takes_its_tasks_away_from_a_barrier():
    session = new_session()
    code = (
        "barrier = asyncio.Barrier(2)\n"
        "task = asyncio.create_task(barrier.wait())\n"
        "await asyncio.sleep(0)\n"
        "while True: pass"
    )
    assert session.run(code, limits=cloche.Limits(steps=100_000)).stopped_by == "steps"
    assert session.run("barrier.n_waiting").value == 0
    assert session.run("await asyncio.gather(barrier.wait(), barrier.wait())").value == [0, 1]


def test_a_memory_stop_frees_the_tasks():
    session = new_session(limits=cloche.Limits(memory="2MB"))
    code = "async def work():\n    await asyncio.gather(*[work() for _ in range(10)])\nawait work()"
    assert session.run(code).stopped_by == "memory"
    assert session.run("len(bytes(1_000_000))").value == 1_000_000


def test_a_misspelt_name_gets_a_suggestion_even_if_it_loads_late():
    assert new_session().run("asyncio.Semafore").error.hint == "Did you mean 'Semaphore'?"


def test_sandboxes_share_no_library_state():
    code = """
import logging, warnings
before = logging.getLogger("app").level, len(warnings.filters), asyncio.current_task().get_name()
logging.getLogger("app").setLevel(5)
warnings.simplefilter("error")
await asyncio.sleep(0, before)
"""
    assert new_session().run(code).value == new_session().run(code).value == (0, 3, "Task-1")


def test_a_call_that_was_cut_short_is_of_unknown_outcome(run):
    async def slow(number: int) -> None:
        await asyncio.sleep(60 * number)

    code = "import asyncio\nawait slow(0)\nawait asyncio.wait_for(slow(1), 0.01)"
    result = run(code, tools=[slow])
    assert [call.args for call in result.unknown_calls] == [{"number": 1}]
    assert "Cut short, and may have taken effect: slow(number=1)" in result.text
