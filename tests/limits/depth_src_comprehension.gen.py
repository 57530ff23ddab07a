# expect: SyntaxError|ok
# A comprehension with 50,000 clauses.
print('[1 ' + 'for x in [1] ' * 50000 + ']')
