# expect: ValueError
# Format specs inside format specs.
('{0:' * 10**5 + '}' * 10**5).format(1)
