# expect: time
# A fault at the end of 16 MB of spaces.
text = 'x' + ' ' * 16_000_000 + '?'
while True:
    try:
        eval(text)
    except SyntaxError:
        pass
