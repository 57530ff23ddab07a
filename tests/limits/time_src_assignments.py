# expect: time|memory
# Compiling source of 12 MB, over and over.
text = 'x = y + 1\n' * 1_200_000
while True:
    compile(text, '', 'exec')
