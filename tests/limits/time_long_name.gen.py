# expect: SyntaxError
# A name of a million letters, which each call would have to compare.
print('def f(' + 'a' * 10**6 + '): pass')
