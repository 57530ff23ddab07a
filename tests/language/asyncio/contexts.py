import asyncio
import contextvars

request = contextvars.ContextVar("request", default="none")


async def begin(name):
    request.set(name)
    print(await asyncio.to_thread(request.get))
    await asyncio.to_thread(request.set, "lost")


async def show():
    print(request.get())


with asyncio.Runner() as runner:
    runner.run(begin("first"))
    runner.run(show())
asyncio.run(show())
