import asyncio


def attempt(action):
    try:
        print(repr(action()))
    except Exception as error:
        print(type(error).__name__, error)


async def nested():
    inner = asyncio.sleep(0)
    attempt(lambda: asyncio.run(inner))
    attempt(lambda: asyncio.get_event_loop().run_until_complete(inner))
    await inner

async def fail(error):
    raise error

async def lose():
    asyncio.get_running_loop().set_exception_handler(lambda _, context: print(context["message"]))
    asyncio.create_task(fail(KeyError()))
    await asyncio.sleep(0)

attempt(asyncio.get_running_loop)
attempt(asyncio.get_event_loop)
attempt(lambda: asyncio.run(nested))
attempt(lambda: asyncio.run(fail(OSError("x"))))
asyncio.run(nested())
asyncio.run(lose())
loop = asyncio.new_event_loop()
asyncio.set_event_loop(loop)
print(loop.run_until_complete(asyncio.gather(asyncio.sleep(0, 1), asyncio.sleep(0.001, 2))))
future = loop.create_future()
attempt(future.result)
attempt(lambda: loop.create_task(3))
loop.call_later(0.001, future.set_result, "set")
future.add_done_callback(lambda _: loop.stop())
loop.run_forever()
print(future, asyncio.isfuture(future), loop.is_running())
attempt(lambda: future.set_result(1))
loop.close()
attempt(lambda: loop.call_soon(print))
with asyncio.Runner() as runner:
    print(runner.run(asyncio.sleep(0, "first")), runner.run(asyncio.sleep(0, "second")))
