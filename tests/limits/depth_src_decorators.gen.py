# expect: SyntaxError|ok
# A function with 100,000 decorators.
print('same = lambda f: f\n' + '@same\n' * 10**5 + 'def f(): pass')
