# The StopIteration that carries a generator's value has no context. One without a value has.
def ends_with(value):
    return value
    yield


for value in None, 1, (2, 3):
    for resume in next, lambda generator: generator.send(None):
        try:
            raise KeyError
        except KeyError:
            try:
                resume(ends_with(value))
            except StopIteration as end:
                print(end.value, repr(end.__context__))
