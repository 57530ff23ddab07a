import secrets

print(len(secrets.token_bytes()), len(secrets.token_hex(5)), len(secrets.token_urlsafe(16)))
print(secrets.token_hex() != secrets.token_hex(), secrets.compare_digest("a", "a"))
print(secrets.choice("a"), secrets.randbelow(1), 0 <= secrets.randbits(70) < 2**70)
try:
    secrets.randbelow(0)
except ValueError as error:
    print(error)
