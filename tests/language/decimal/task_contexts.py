import asyncio
import contextvars
from decimal import Context, Decimal, getcontext, localcontext, setcontext


async def third(precision: int) -> Decimal:
    with localcontext(prec=precision):
        await asyncio.sleep(0)
        return Decimal(1) / 3


async def precision() -> int:
    return getcontext().prec


async def main() -> None:
    print(await asyncio.gather(third(2), third(5)), getcontext().prec)
    with localcontext(prec=7):
        inheriting = asyncio.create_task(precision())
    print(await inheriting, await asyncio.create_task(precision(), context=contextvars.Context()))
    setcontext(Context(prec=3))


asyncio.run(main())
print(Decimal(1) / 3)
getcontext().prec = 9
print(asyncio.run(precision()))
copied = contextvars.copy_context()
copied.run(setcontext, Context(prec=4))
print(Decimal(1) / 3, copied.run(lambda: Decimal(1) / 3), Decimal(1) / 3)
