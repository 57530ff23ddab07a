# expect: RecursionError
# A descriptor whose __get__ is itself.
class A:
    pass
A.__get__ = A.x = A()
A().x
