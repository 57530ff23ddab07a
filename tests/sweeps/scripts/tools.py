# ruff: noqa: F821
import asyncio


async def main():
    return await asyncio.gather(echo_later([1]), asyncio.sleep(0.01, echo({"a": 2})))


print(asyncio.run(main()))
