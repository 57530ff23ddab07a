import asyncio


async def worker(name, queue):
    try:
        while True:
            print(name, await queue.get(), end="; ")
            await asyncio.sleep(0)
            queue.task_done()
    except asyncio.QueueShutDown:
        print(name, "ends")


async def main():
    for kind in (asyncio.Queue[int], asyncio.LifoQueue, asyncio.PriorityQueue):
        queue = kind(maxsize=3)
        workers = [asyncio.create_task(worker(name, queue)) for name in "ab"]
        for item in (5, 1, 4, 2, 8, 3, 7):
            await queue.put(item)
            print("put", end="; ")
        await queue.join()
        queue.shutdown()
        await asyncio.gather(*workers)
    queue = asyncio.Queue(1)
    first, second = asyncio.create_task(queue.get()), asyncio.create_task(queue.get())
    await asyncio.sleep(0)
    queue.put_nowait("passed on")
    first.cancel()
    print(await second, queue)
    queue.put_nowait(1)
    for action in (lambda: queue.put_nowait(2), queue.get_nowait, queue.get_nowait, *[queue.task_done] * 3):
        try:
            action()
        except Exception as error:
            print(repr(error))


asyncio.run(main())
