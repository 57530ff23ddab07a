def show(source):
    try:
        print(source, "->", repr(eval(source)))
    except Exception as error:
        print(source, "!!", type(error).__name__, error)


def echo():
    received = None
    while received != "stop":
        try:
            received = yield received
        except KeyError as error:
            received = error
    return "done"


running = echo()
show("running.send(1)")
show(
    "running.gi_suspended, next(running), running.send(1), running.gi_suspended, running.gi_running"
)
show("running.throw(KeyError), running.throw(KeyError('a')), running.throw(KeyError, 'b')")
show("running.throw(1)")
show("running.send('stop')")
show("running.__next__()")
show("running.throw(ValueError('late'))")
show("echo().throw(KeyError('early'))")
show("running.__name__, iter(running) is running, repr(running).split(' at ')[0]")


def selfish():
    yield next(itself)


itself = selfish()
show("next(itself)")


def leaky():
    yield next(iter(()))


show("list(leaky())")
