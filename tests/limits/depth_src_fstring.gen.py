# expect: SyntaxError
# f-strings inside f-strings.
print('f"{' * 10**4 + '1' + '}"' * 10**4)
