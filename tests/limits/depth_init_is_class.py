# expect: RecursionError
# The same through __init__.
class A:
    pass
A.__init__ = A
A()
