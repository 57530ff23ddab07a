import asyncio


async def work(name, rounds, error=None):
    try:
        for _ in range(rounds):
            await asyncio.sleep(0)
    except asyncio.CancelledError:
        print(name, "cancelled")
        raise
    if error:
        raise error
    return name


async def group_of(*coroutines, body=None):
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(each) for each in coroutines]
        if body:
            await body
    try:
        group.create_task(work("late", 0))
    except RuntimeError as error:
        print(error)
    return [task.result() for task in tasks]


async def main():
    print(await group_of(work("a", 2), work("b", 1)))
    for body in (None, work("body", 99), work("body", 0, OSError())):
        try:
            await group_of(work("a", 1, KeyError()), work("b", 1, ValueError()), work("c", 9), body=body)
        except ExceptionGroup as error:
            print(error, error.exceptions, asyncio.current_task().cancelling())
    try:
        await group_of(group_of(work("inner", 1, KeyError())), group_of(work("other", 99)))
    except* KeyError as error:
        print(repr(error))
    try:
        await asyncio.wait_for(group_of(asyncio.sleep(60)), 0.001)
    except TimeoutError:
        print("timed out")


asyncio.run(main())
