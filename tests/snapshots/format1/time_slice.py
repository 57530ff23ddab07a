# Saved between time slices.
def squares():
    for n in range(30_000):
        yield n * n


total = 0
for square in squares():
    total += square % 7
print(total)
