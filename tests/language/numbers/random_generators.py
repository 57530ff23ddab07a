# Generators keep their own state, and subclasses supply their own randomness.
import random

first, second = random.Random(1), random.Random(2)
first.gauss()
second.setstate(first.getstate())
print(first.gauss() == second.gauss(), first.randint(1, 10**9) == second.randint(1, 10**9))


class Stuck(random.Random):
    def random(self):
        return 0.25 + 2**-53


print(Stuck().uniform(0, 4), Stuck().randrange(10), Stuck().choice("abc"))
print(random.SystemRandom().randrange(3) in range(3))
