import hashlib

for attempt in (
    lambda: hashlib.md5("text"),
    lambda: hashlib.md5().update(1),
    lambda: hashlib.new("unknown"),
    lambda: hashlib.shake_128().digest(),
    lambda: hashlib.blake2b(digest_size=65),
    lambda: hashlib.blake2s(key=bytes(33)),
    lambda: hashlib.blake2s(node_offset=2**48),
    lambda: hashlib.pbkdf2_hmac("sha1", b"", b"", 0),
    lambda: hashlib.pbkdf2_hmac("sha1", b"", b"", 1, 0),
):
    try:
        print(attempt())
    except (AssertionError, IndexError, OverflowError, TypeError, ValueError) as error:
        print(f"{type(error).__name__}: {error}")
