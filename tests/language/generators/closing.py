def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


def tidy():
    try:
        yield 1
    finally:
        print("tidied")


def stubborn():
    try:
        yield 1
    except GeneratorExit:
        yield 2


def answering():
    try:
        yield 1
    except GeneratorExit:
        return "answer"


def relay():
    try:
        yield from tidy()
    finally:
        print("relay")


def started(function):
    generator = function()
    next(generator)
    return generator


fresh = tidy()
show("fresh.close(), list(fresh), fresh.close()")
show("started(tidy).close()")
show("started(stubborn).close()")
show("started(answering).close()")
show("started(relay).close()")
