# expect: time
# Hashing 50 MB, over and over.
import hashlib
data = bytes(50_000_000)
while True:
    hashlib.sha3_512(data)
