# expect: SyntaxError
# An operator that groups to the right.
print('1' + '**1' * 10**5)
