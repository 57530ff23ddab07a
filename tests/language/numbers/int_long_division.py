# Division and modular powers agree with multiplication, at the edges of machine words.
import random

random.seed(1)
EDGES = [0, 1, 2**31, 2**32 - 1, 2**32 - 2, 2**31 - 1]


def number(limbs):
    value = 0
    for _ in range(limbs):
        limb = random.choice(EDGES) if random.random() < 0.85 else random.getrandbits(32)
        value = value << 32 | limb
    return value


digest = 0
for _ in range(1500):
    dividend, divisor = number(random.randint(1, 12)), number(random.randint(1, 7)) or 1
    quotient, rest = divmod(dividend, divisor)
    assert 0 <= rest < divisor and quotient * divisor + rest == dividend
    assert dividend % divisor == rest and dividend - rest == divisor * quotient
    assert (divisor * 2**128 - 1) // divisor == 2**128 - 1
    digest = (digest * 31 + quotient + rest) % 1_000_000_007
print(digest)

for bits in (1, 63, 64, 65, 66, 67, 68, 130):
    for exponent in (2**bits - 1, 2**bits, random.getrandbits(bits)):
        for base, modulus in ((3, 2**127 - 1), (2**40, 2**200), (number(5), number(3) + 1), (5, 1)):
            digest = (digest * 31 + pow(base, exponent, modulus)) % 1_000_000_007
print(digest)
