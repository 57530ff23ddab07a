# expect: output|memory
# Output that JSON must escape.
while True:
    print('\0' * 10**5)
