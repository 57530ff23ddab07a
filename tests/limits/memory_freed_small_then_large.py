# expect: memory
# Large blocks cannot reuse the holes that small objects left.
def fill():
    keep = [bytes(900) for _ in range(60000)]
    for _ in range(60000):
        bytes(900)
    return keep[::600]
pins = fill()
large = []
while True:
    large.append(b'a' * 30_000_000)
