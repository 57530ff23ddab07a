# expect: RecursionError|TypeError|time|ok
# 300,000 methods, each bound over the last.
import types
method = lambda *args: 0
for _ in range(300000):
    method = types.MethodType(method, 1)
method.__doc__
method()
