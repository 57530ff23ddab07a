# expect: SyntaxError|ok
# A chain of conditional expressions.
print('1 if 0 else ' * 10**5 + '2')
