# expect: memory
# Padding of four bytes to a character.
pieces = [format('', '\U0001f600>10000000') for _ in range(100)]
