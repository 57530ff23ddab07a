# expect: memory
# A terabyte of entropy from the host.
import secrets
secrets.token_bytes(10**12)
