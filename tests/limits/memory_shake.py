# expect: memory
# A digest of a terabyte.
import hashlib
hashlib.shake_128().digest(10**12)
