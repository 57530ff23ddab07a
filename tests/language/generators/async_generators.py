import types


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


@types.coroutine
def pause(value):
    return (yield value)


def drive(awaitable):
    try:
        while True:
            print("paused at", awaitable.send(None))
    except StopIteration as stop:
        return stop.value


async def count():
    try:
        for number in range(3):
            await pause(number)
            try:
                print("got", (yield number))
            except KeyError:
                yield "caught"
    finally:
        await pause("end")


async def collect():
    return [number async for number in count()]


async def stubborn():
    try:
        yield 1
    finally:
        yield 2


async def leaky():
    yield 1
    raise StopAsyncIteration


show("drive(collect())")
numbers = count()
show("drive(numbers.asend(1))")
show("drive(numbers.__anext__()), drive(numbers.asend('x')), drive(numbers.athrow(KeyError))")
show("drive(numbers.aclose()), drive(numbers.aclose())")
show("drive(numbers.__anext__())")
show("drive(count().aclose()), type(numbers), numbers.__name__")
numbers = stubborn()
show("drive(numbers.__anext__()), drive(numbers.aclose())")
numbers = leaky()
show("drive(numbers.__anext__()), drive(numbers.__anext__())")
numbers = count()
show("numbers.__anext__().send(None), numbers.__anext__().send(None)")
