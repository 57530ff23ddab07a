# expect: RecursionError
# Making an instance calls the class again, and no frame is entered.
class A:
    pass
A.__new__ = A
A()
