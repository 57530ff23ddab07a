# expect: time|memory
# A replacement field with a name of 15 MB.
text = '{' + 'a' * 15_000_000 + '}'
while True:
    try:
        text.format()
    except KeyError:
        pass
