import asyncio


async def hold(guard, name):
    async with guard:
        print(name, "in", end="; ")
        await asyncio.sleep(0)
    async with guard:
        print(name, "again", end="; ")


async def main():
    for guard in (asyncio.Lock(), asyncio.Semaphore(2), asyncio.Condition()):
        tasks = [asyncio.create_task(hold(guard, name)) for name in "abcde"]
        await asyncio.sleep(0)
        await asyncio.sleep(0)
        tasks[2].cancel()
        await asyncio.gather(*tasks, return_exceptions=True)
        print(guard.locked())

    event, condition, barrier, stock = asyncio.Event(), asyncio.Condition(), asyncio.Barrier(3), []

    async def consume(name):
        print(name, await event.wait())
        async with condition:
            await condition.wait_for(lambda: stock)
            print(name, stock.pop())
        print(name, "passes", await barrier.wait())

    consumers = asyncio.gather(consume("x"), consume("y"))
    await asyncio.sleep(0)
    event.set()
    for item in range(2):
        await asyncio.sleep(0)
        async with condition:
            stock.append(item)
            condition.notify_all()
    await asyncio.sleep(0.002)
    print(barrier.n_waiting, await barrier.wait())
    await consumers
    broken = asyncio.gather(barrier.wait(), return_exceptions=True)
    await asyncio.sleep(0)
    await barrier.abort()
    print(await broken, barrier.broken)
    for misuse in (asyncio.Lock().release, asyncio.BoundedSemaphore().release, condition.notify):
        try:
            misuse()
        except (RuntimeError, ValueError) as error:
            print(error)


asyncio.run(main())
