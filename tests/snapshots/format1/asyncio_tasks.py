import asyncio


async def ticks():
    for n in range(3):
        await asyncio.sleep(0.01)
        yield n


async def produce(queue):
    async for n in ticks():
        await queue.put(await later(n * 10))


async def consume(queue, lock):
    async with lock:
        return [await queue.get() for _ in range(3)]


async def approve():
    await asyncio.sleep(0.015)
    return await asyncio.gather(later("first"), later(["second"]), decide())


async def decide():
    return pause("third")


async def main():
    queue, lock = asyncio.Queue(1), asyncio.Lock()
    sleeper = asyncio.create_task(asyncio.sleep(3600))
    async with asyncio.timeout(60), asyncio.TaskGroup() as group:
        tasks = [group.create_task(job) for job in (produce(queue), consume(queue, lock), approve())]
    sleeper.cancel()
    print([task.result() for task in tasks], await asyncio.gather(sleeper, return_exceptions=True))


asyncio.run(main())
