# expect: RecursionError
# An instance whose __call__ is itself.
class A:
    pass
A.__call__ = A()
A()()
