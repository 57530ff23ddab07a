# expect: time
# Two billion rounds of a key derivation.
import hashlib
hashlib.pbkdf2_hmac('sha256', b'a', b'b', 2 * 10**9)
