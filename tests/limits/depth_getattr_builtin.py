# expect: RecursionError
# __getattr__ is a property that asks for a missing attribute.
import operator
class A:
    __getattr__ = property(operator.attrgetter('missing'))
A().x
