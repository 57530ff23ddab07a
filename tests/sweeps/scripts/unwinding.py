def inner():
    try:
        yield 1
    except KeyError as error:
        yield 2
        raise ValueError("inner") from error


def outer(depth):
    yield from outer(depth - 1) if depth else inner()


generator = outer(20)
try:
    print(next(generator), generator.throw(KeyError()), next(generator))
except ValueError as error:
    print(repr(error.__cause__))
