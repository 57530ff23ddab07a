# expect: ok
# Statements that start as a `match` or a bracketed `with` would.
print('import contextlib\nmatch = contextlib.nullcontext')
print('match(1)\nmatch(1), 2\nwith (match()) as x, match(): pass\nwith (match()).__class__(): pass\n' * 5000)
