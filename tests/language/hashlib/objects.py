import hashlib
import io

first = hashlib.sha256(b"a")
second = first.copy()
second.update(bytearray(b"bc"))
print(first.name, first.hexdigest(), first.hexdigest(), second.hexdigest())
print(hashlib.md5(string=b"a", usedforsecurity=False).digest(), hashlib.new("SHA-1").name)
print(hashlib.shake_128(b"a").hexdigest(5), hashlib.sha1(bytes(10_000)).hexdigest())
print(hashlib.file_digest(io.BytesIO(b"abc"), "sha224").hexdigest())
print(hashlib.pbkdf2_hmac("sha1", b"password", b"salt", 20, 30).hex())
for cls in hashlib.blake2b, hashlib.blake2s:
    print(cls(b"a", digest_size=8, key=b"k", salt=b"s", person=b"p").copy().hexdigest())
    print(cls(fanout=2, depth=3, leaf_size=4, node_offset=5, last_node=True).hexdigest())
