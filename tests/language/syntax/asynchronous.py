class Pause:
    def __await__(self):
        yield "paused"


class Manager:
    async def __aenter__(self):
        await Pause()
        return "entered"

    async def __aexit__(self, kind, error, traceback):
        await Pause()
        print("exit", kind)
        return True


async def count(limit):
    for n in range(limit):
        await Pause()
        yield n


async def double(n):
    return n * 2


async def main():
    async for n in count(5):
        if n == 1:
            break
    async for n in count(1):
        continue
    else:
        print("exhausted")
    print([await double(a) async for a in count(3) if a], {b: 0 for _ in "a" async for b in count(2)})
    print([n async for n in (await double(n) for n in range(3))])
    async with Manager() as value:
        raise KeyError(value)
    try:
        async for n in [1]:
            pass
    except TypeError as error:
        print(error)
    async with Manager() as value:
        return value


coroutine = main()
pauses = 0
try:
    while coroutine.send(None):
        pauses += 1
except StopIteration as stop:
    print(stop.value, pauses)

# ruff: noqa: PLW0120
