import types


def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


@types.coroutine
def pause(value):
    return (yield value)


async def add():
    return await pause("a") + await pause("b")


class Later:
    def __await__(self):
        return add().__await__()


class Relay:
    def __await__(self):
        return 2 * (yield from add().__await__())


async def wait(awaitable):
    return await awaitable


def drive(coroutine):
    seen = [coroutine.send(None)]
    try:
        while True:
            seen.append(coroutine.send(len(seen)))
    except StopIteration as stop:
        return seen, stop.value


show("drive(add()), drive(wait(Later())), drive(wait(Relay()))")
show("drive(wait(1))")
show("drive(wait(x for x in ()))")
used = add()
show("used.cr_suspended, used.send(None), used.cr_suspended, used.__name__, type(used)")
show("used.throw(KeyError('k'))")
show("used.send(None)")
show("used.close(), iter(used)")
