# expect: memory
# A terabyte of zeros.
(1).to_bytes(10**12)
