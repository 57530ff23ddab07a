# Long products, modular powers and a spigot for the digits of e.
product = 1
for factor in range(1, 9000):
    product *= factor
low, high = 0, 1
for _ in range(60000):
    low, high = high, low + high
modulus = 2**1279 - 1
powers = sum(pow(base, modulus - 1, modulus) for base in range(2, 22))
term, total = 10**4000, 0
for divisor in range(1, 1500):
    total += term
    term //= divisor
state = 1
for _ in range(400000):
    state = (state * 6364136223846793005 + 1442695040888963407) % 2**64
print(product.bit_length(), low % 10**9, powers, str(total)[:20], state)
