def show(*actions):
    for action in actions:
        try:
            print(repr(action()))
        except Exception as error:
            print(f"{type(error).__name__}: {error}")


async def numbers():
    yield 1


async def main():
    items = aiter(numbers())
    print(await anext(items), await anext(items, "done"))
    try:
        await anext(items)
    except StopAsyncIteration:
        print("ended")


show(
    lambda: main().send(None),
    lambda: aiter([]),
    lambda: anext([]),
)
