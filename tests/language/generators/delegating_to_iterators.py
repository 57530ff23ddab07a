# What is sent or thrown stops at an iterator that is no generator, and leaves it usable.
# ruff: noqa: C417
import itertools


def outer(iterator):
    print((yield from iterator))


for make in (
    lambda: filter(lambda each: True, range(4)),
    lambda: map(lambda each: each, range(4)),
    lambda: itertools.chain(each for each in range(4)),
):
    for method, arguments in (("send", [1]), ("throw", [StopIteration(5)]), ("close", [])):
        iterator = make()
        generator = outer(iterator)
        next(generator)
        try:
            getattr(generator, method)(*arguments)
        except (AttributeError, StopIteration) as error:
            print(repr(error))
        print(list(iterator))
