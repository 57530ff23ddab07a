def inner():
    received = yield 1
    try:
        yield received
    finally:
        print("closing")
    return "result"


def outer():
    print((yield from inner()))
    print([(yield), (yield 2, 3)])


running = outer()
print(next(running), running.send("sent"), next(running), running.send("a"))
print(list(running), list((lambda: (yield 5))()))

