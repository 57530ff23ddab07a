# expect: memory
# A result whose strings share their bytes here, but would not in the host.
text = 'a' * 10**7
pieces = []
for _ in range(1000):
    text += 'a'
    pieces.append(text)
pieces
