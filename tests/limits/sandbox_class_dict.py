# expect: ok
# An error's note of where it looked does not hand out a class's own dict.
class A:
    pass
try:
    A.__dict__['missing']
except KeyError as error:
    assert AttributeError.obj(error) is None
