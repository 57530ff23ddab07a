# expect: RecursionError|memory|time
# An instance whose __call__ is a partial that calls the instance.
import functools, operator
class A:
    pass
A.__call__ = functools.partial(operator.call, A())
A()()
