import asyncio


async def linger(name, cleanup=0):
    try:
        await asyncio.sleep(60)
    except asyncio.CancelledError as error:
        print(name, "cancelled", error.args)
        for _ in range(cleanup):
            await asyncio.sleep(0)
        raise


async def stubborn():
    try:
        await asyncio.sleep(60)
    except asyncio.CancelledError:
        return asyncio.current_task().uncancel()


async def fail():
    raise KeyError("k")


async def show(awaitable):
    try:
        print(await awaitable)
    except BaseException as error:
        print(repr(error), repr(error.__cause__))


async def main():
    tasks = [asyncio.create_task(each) for each in (linger("a"), stubborn(), linger("unstarted"))]
    tasks[2].cancel()
    await asyncio.sleep(0)
    print(tasks[0].cancel("why"), tasks[1].cancel(), tasks[0].cancelling(), tasks[0].cancelled())
    await show(tasks[0])
    print(await asyncio.gather(*tasks[1:], fail(), return_exceptions=True), tasks[0].cancel())
    both = asyncio.gather(linger("b"), linger("c", 2))
    await asyncio.sleep(0)
    both.cancel()
    await show(both)
    await show(asyncio.gather(linger("survivor"), fail()))
    inner = asyncio.create_task(asyncio.sleep(0.02, "kept"))
    await show(asyncio.wait_for(asyncio.shield(inner), 0.001))
    await show(inner)
    await show(asyncio.wait_for(linger("slow", 1), 0.001))
    await show(asyncio.wait_for(linger("no time"), 0))
    await show(asyncio.wait_for(stubborn(), 0.001))
    try:
        async with asyncio.timeout(0.001) as outer, asyncio.timeout(30) as nested:
            await linger("nested")
    except TimeoutError:
        print(outer.expired(), nested.expired(), asyncio.current_task().cancelling(), outer)
    async with asyncio.timeout(0.001) as deadline:
        deadline.reschedule(None)
        await asyncio.sleep(0.003)


asyncio.run(main())
