import hashlib

data = bytes(range(256))
for name in [*sorted(hashlib.algorithms_guaranteed), "sha512_224", "sha512_256"]:
    length = (200,) if name.startswith("shake") else ()
    block = hashlib.new(name).block_size
    summary = hashlib.md5()
    for size in 0, 1, block - 17, block - 16, block - 9, block - 8, block - 1, block, block + 1:
        state = hashlib.new(name, data[: size // 2])
        state.update(data[size // 2 : size])
        summary.update(state.digest(*length))
    print(name, block, state.digest_size, summary.hexdigest())
