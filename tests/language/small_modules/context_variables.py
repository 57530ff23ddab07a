import asyncio
from contextvars import Context, ContextVar, copy_context

request = ContextVar("request", default="none")
user: ContextVar[str] = ContextVar("user")

token = user.set("ann")
print(user.get(), user.name, token.old_value, request.get(), request.get("given"))
snapshot = copy_context()
snapshot.run(user.set, "bo")
print(user.get(), snapshot[user], request in snapshot, len(snapshot), Context().run(user.get, None))
user.reset(token)
for attempt in (user.get, lambda: user.reset(token), lambda: user.reset(request.set("main"))):
    try:
        attempt()
    except (LookupError, RuntimeError, ValueError) as error:
        print(type(error).__name__, str(error).rpartition(">")[2])
with request.set("inner"):
    print(request.get())


async def handle(name):
    inherited = request.get()
    request.set(name)
    await asyncio.sleep(0)
    return inherited, request.get()


async def main():
    print(await asyncio.gather(handle("a"), handle("b")), request.get())
    print(await handle("c"), request.get())
    task = asyncio.create_task(handle("d"), context=Context())
    print(await task, task.get_context()[request])


asyncio.run(main())
print(request.get())
