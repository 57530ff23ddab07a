# expect: memory|ok
# The most that holes and garbage together can make resident.
def fill():
    keep = [bytes(900) for _ in range(58000)]
    for _ in range(60000):
        bytes(900)
    return keep[::600]
pins = fill()
for _ in range(4):
    large = b'a' * 58_000_000
