# StopIteration becomes RuntimeError only in a generator that has started.
def generator():
    yield 1


async def coroutine():
    pass


def throw(target, error):
    try:
        target.throw(error)
    except Exception as caught:
        print(repr(caught), caught is error)


throw(generator(), StopIteration(1))
throw(coroutine(), StopIteration(2))
throw((each for each in "ab"), StopIteration(3))
started = generator()
next(started)
throw(started, StopIteration(4))
