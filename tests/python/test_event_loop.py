"""What `arun` leaves to the caller's event loop."""

import asyncio
import contextvars
import threading
from concurrent.futures import ThreadPoolExecutor

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")

ENDLESS = "print('begun')\nsum(range(10**15))\nended = True"


def test_cancelling_ends_a_long_builtin_call_and_frees_the_session():
    async def main():
        begun = asyncio.Event()
        session = cloche.Session(on_print=lambda *_: begun.set(), limits=cloche.Limits(time=None))
        cell = asyncio.create_task(session.arun(ENDLESS))
        await begun.wait()
        await asyncio.sleep(0.01)
        while cell.cancel():
            await asyncio.sleep(0)
        return cell.cancelled(), session.variables(), session.run("print(1)").stdout

    assert asyncio.run(main()) == (True, {}, "1\n")


@pytest.mark.parametrize("delay", [0, 0.02])
def test_the_loop_can_interrupt_a_long_builtin_call(delay):
    async def main():
        session = cloche.Session()
        cell = asyncio.create_task(session.arun(ENDLESS))
        await asyncio.sleep(delay)
        session.interrupt()
        return await cell

    assert asyncio.run(main()).stopped_by == "interrupt"


def test_a_cell_needs_no_room_in_the_default_executor():
    async def main():
        loop, release = asyncio.get_running_loop(), threading.Event()
        loop.set_default_executor(ThreadPoolExecutor(1))
        loop.run_in_executor(None, release.wait)
        try:
            return await cloche.arun("6 * 7")
        finally:
            release.set()

    assert asyncio.run(main()).value == 42


def test_callbacks_run_in_the_callers_task_and_context():
    user, seen = contextvars.ContextVar("user"), set()

    def note(*args):
        seen.add((len(args), user.get(), asyncio.current_task()))

    async def main():
        user.set("amber")
        tools = {"who": lambda: user.get()}
        result = await cloche.arun("print(who())", tools=tools, on_print=note, on_call=note)
        assert result.stdout == "amber\n"
        assert seen == {(count, "amber", asyncio.current_task()) for count in (1, 2)}

    asyncio.run(main())
