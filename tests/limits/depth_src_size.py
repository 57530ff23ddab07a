# expect: SyntaxError
# Source past the limit on its size.
exec('#' * (17 << 20))
