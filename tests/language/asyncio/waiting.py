import asyncio


async def after(rounds, error=None):
    for _ in range(rounds):
        await asyncio.sleep(0)
    if error:
        raise error
    return rounds


def start():
    coroutines = [after(1), after(9, KeyError()), after(20), asyncio.sleep(60)]
    return [asyncio.create_task(each, name=name) for name, each in zip("abcd", coroutines)]


async def main():
    for when in (asyncio.FIRST_COMPLETED, asyncio.FIRST_EXCEPTION, asyncio.ALL_COMPLETED):
        tasks = start()
        sets = await asyncio.wait(tasks, return_when=when, timeout=0.1)
        print([sorted(task.get_name() for task in each) for each in sets])
        await asyncio.gather(*tasks[:3], return_exceptions=True)
    for result in asyncio.as_completed(start(), timeout=0.1):
        try:
            print(await result)
        except (KeyError, TimeoutError) as error:
            print(repr(error))
    async for task in asyncio.as_completed([after(5), after(2)]):
        print(task.result())
    coroutine = after(0)
    for wrong in ([], [coroutine], coroutine):
        try:
            await asyncio.wait(wrong)
        except (TypeError, ValueError) as error:
            print(error)
    await coroutine


asyncio.run(main())


class NoErrors(Exception):
    def __len__(self):
        return 0


async def fail_falsely():
    raise NoErrors


async def wait_for_false_exception():
    tasks = [asyncio.create_task(fail_falsely()), asyncio.create_task(asyncio.sleep(60))]
    done, pending = await asyncio.wait(tasks, return_when=asyncio.FIRST_EXCEPTION)
    print(len(done), len(pending))


asyncio.run(wait_for_false_exception())
