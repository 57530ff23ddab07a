import asyncio


async def count(name, times):
    for number in range(times):
        print(name, number)
        await asyncio.sleep(0)
    return name


async def ticker():
    for number in range(40):
        print(number, end=" ")
        await asyncio.sleep(0)


async def value(result=1):
    return result


async def main():
    loop = asyncio.get_running_loop()
    task = asyncio.create_task(count("task", 2))
    task.add_done_callback(lambda done: print("callback", done.result()))
    loop.call_soon(print, "soon")
    loop.call_soon(print, "never").cancel()
    print(await asyncio.gather(count("a", 3), count("b", 1), task, task), await asyncio.gather())
    print(task.get_name(), asyncio.current_task().get_name(), len(asyncio.all_tasks()))
    loop.call_later(0.02, print, "later")
    loop.call_later(0.001, print, "sooner")
    print(await asyncio.sleep(0.03, "slept"))

    # Each of these takes a set number of rounds.
    clock = asyncio.create_task(ticker())
    print("gather", await asyncio.gather(value(), asyncio.gather(value())))
    print("done", await asyncio.gather(task))
    print("wait_for", await asyncio.wait_for(value(), 5))
    print("shield", await asyncio.shield(value()))
    print("wait", len((await asyncio.wait([asyncio.create_task(value())]))[0]))
    for each in asyncio.as_completed([asyncio.create_task(value())]):
        print("completed", await each)
    async with asyncio.TaskGroup() as group:
        group.create_task(value())
    print("group", await asyncio.create_task(value(2), eager_start=True))
    await clock
    print(await asyncio.to_thread(divmod, 7, 2), asyncio.iscoroutinefunction(value))
    asyncio.create_task(count("left over", 9))


asyncio.run(main())
