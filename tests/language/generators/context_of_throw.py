# What is thrown into a generator gets the exception that the generator is handling for its context.
def plain():
    try:
        yield
    except ValueError as error:
        print("caught with", repr(error.__context__))
        yield
        raise


def handling(inner, error):
    try:
        raise error
    except LookupError:
        yield from inner


def passing(inner):
    yield from inner


for make in (
    plain,
    lambda: handling([1], KeyError()),
    lambda: handling(plain(), KeyError()),
    lambda: passing(handling([1], KeyError())),
    lambda: handling(passing([1]), KeyError()),
    lambda: handling(handling([1], KeyError()), IndexError()),
):
    generator = make()
    next(generator)
    try:
        raise OSError
    except OSError:
        try:
            generator.throw(ValueError)
            next(generator)
        except ValueError as error:
            print(repr(error.__context__))
        try:
            generator.throw(TypeError)
        except TypeError as error:
            print("once finished", repr(error.__context__))
