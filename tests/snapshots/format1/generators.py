def inner():
    try:
        received = yield 1
        yield received
    finally:
        print("closed")


def outer():
    yield from inner()


def deep():
    yield 10
    yield pause(20)


def relay():
    yield from deep()
    yield 30


def handling():
    try:
        raise KeyError("held")
    except KeyError:
        yield
        raise


async def coroutine():
    return "done"


fresh, delegating, finished, held = outer(), outer(), outer(), handling()
next(delegating), next(held), list(finished)
wrapper = coroutine().__await__()
print(sum(n * 2 for n in relay()))
print(next(fresh), delegating.send("sent"), next(finished, None))
delegating.close()
for resumable in held, wrapper:
    try:
        next(resumable)
    except (KeyError, StopIteration) as error:
        print(repr(error))
fresh.close()
