# expect: memory|RecursionError
# Deep recursion of a function with 20,000 variables.
exec('def f():\n f()\n' + ''.join(' x%d = 0\n' % i for i in range(20000)))
f()
