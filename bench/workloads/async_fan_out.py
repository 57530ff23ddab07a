# Many small tasks under a semaphore, feeding a queue.
import asyncio


async def fetch(number, gate, results):
    async with gate:
        await asyncio.sleep(0)
        await results.put(number * number % 97)


async def main():
    gate = asyncio.Semaphore(50)
    total = 0
    for _ in range(30):
        results = asyncio.Queue()
        await asyncio.gather(*[fetch(number, gate, results) for number in range(1000)])
        while not results.empty():
            total += await results.get()
    return total


print(asyncio.run(main()))
