# expect: SyntaxError
# A `with` of 50,000 items.
print('with ' + 'a, ' * 50000 + 'a: pass')
