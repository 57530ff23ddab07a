import hashlib
import hmac

signer = hmac.new(b"key", b"mess", hashlib.sha256)
twin = signer.copy()
twin.update(b"age")
print(signer.name, signer.digest_size, signer.block_size, signer.hexdigest(), twin.hexdigest())
print(hmac.digest(bytes(200), b"long key", "sha512").hex())
print([hmac.compare_digest(b"ab", other) for other in (b"ab", b"ac", b"a", bytearray(b"ab"))])
print(hmac.compare_digest("ab", "ab"), hmac.compare_digest("", "a"))
