# expect: RecursionError
# Source that evaluates itself.
text = 'eval(text)'
eval(text)
