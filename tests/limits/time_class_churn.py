# expect: time
# Each change of a class empties the caches of much code.
class A:
    x = 0
exec('def f(run):\n A.x\n if run:\n' + '  A.x\n' * 50000)
while True:
    f(False)
    A.__len__ = None
