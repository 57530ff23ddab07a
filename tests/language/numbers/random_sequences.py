# A seed fixes the result of every function.
import random

for seed in (0, -42, 2**80, 1.5, "text"):
    random.seed(seed)
    deck = list(range(8))
    random.shuffle(deck)
    print(deck, random.random(), random.getrandbits(70), random.randbytes(3))
    print(random.randint(1, 6), random.randrange(10**25), random.randrange(100, 0, -7))
    print(random.choice("abcdef"), random.choice(range(50)), random.choices("abc", [5, 1, 2], k=4))
    print(random.sample(range(20), 3), random.sample(range(1000), 6))
    print(random.sample("ab", 3, counts=[4, 2]), random.uniform(1, 2), random.triangular(0, 5, 1))
    print(random.binomialvariate(20, 0.1), random.binomialvariate(500, 0.6))
    draws = (
        random.gauss(),
        random.gauss(),
        random.normalvariate(),
        random.expovariate(2),
        random.betavariate(0.5, 3),
        random.vonmisesvariate(1, 4),
        random.paretovariate(2),
        random.weibullvariate(1, 2),
    )
    print(*(f"{draw:.12f}" for draw in draws))
