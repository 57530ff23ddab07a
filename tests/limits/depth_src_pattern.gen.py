# expect: SyntaxError|ok
# A case of 100,000 alternatives.
print('match 1:\n case ' + '0 | ' * 10**5 + '1: pass')
