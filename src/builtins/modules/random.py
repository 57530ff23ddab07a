"""Pseudo-random numbers. A seed gives the same sequence as in CPython, for every function.

That fixes each algorithm, down to the order in which it draws and rounds.
"""

import _random
from itertools import accumulate
from math import acos, cos, exp, floor, isfinite, lgamma, log, log2, pi, sin, sqrt, tau

from _core import index_of
from _host import entropy
from _prelude.random import seeded

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

__all__ = [
    "Random",
    "SystemRandom",
    "betavariate",
    "binomialvariate",
    "choice",
    "choices",
    "expovariate",
    "gammavariate",
    "gauss",
    "getrandbits",
    "getstate",
    "lognormvariate",
    "normalvariate",
    "paretovariate",
    "randbytes",
    "randint",
    "random",
    "randrange",
    "sample",
    "seed",
    "setstate",
    "shuffle",
    "triangular",
    "uniform",
    "vonmisesvariate",
    "weibullvariate",
]

_E = exp(1)


def _seed_key(seed: object, version: int) -> int:
    if isinstance(seed, int):
        return seed
    if version == 1 and isinstance(seed, (str, bytes)):
        codes = [ord(character) for character in seed] if isinstance(seed, str) else seed
        key = codes[0] << 7 if codes else 0
        for code in codes:
            key = (key * 1000003 ^ code) % 2**64
        return key ^ len(codes)
    if version == 2 and isinstance(seed, (str, bytes, bytearray)):
        from hashlib import sha512

        data = seed.encode() if isinstance(seed, str) else bytes(seed)
        return int.from_bytes(data + sha512(data).digest())
    if isinstance(seed, (float, str, bytes, bytearray)):
        return hash(seed) % 2**64
    raise TypeError(
        "The only supported seed types are:\nNone, int, float, str, bytes, and bytearray."
    )


def _is_sequence(value: object) -> bool:
    if isinstance(value, (list, tuple, str, range)):
        return True
    from collections.abc import Sequence

    return isinstance(value, Sequence)


def _distinct_positions(generator: Random, size: int, count: int) -> list[int]:
    if not 0 <= count <= size:
        raise ValueError("Sample larger than population or is negative")
    draw = generator.randrange
    # A small population is dealt like a deck. From a large one, repeats are drawn again.
    largest_deck = 21 + (4 ** -(-(3 * index_of(count) - 1).bit_length() // 2) if count > 5 else 0)
    if size <= largest_deck:
        deck = list(range(size))
        dealt = []
        for left in range(size, size - count, -1):
            at = draw(left)
            dealt.append(deck[at])
            deck[at] = deck[left - 1]
        return dealt
    drawn = {}
    for wanted in range(count):
        while len(drawn) == wanted:
            drawn[draw(size)] = None
    return list(drawn)


def _gamma_above_one(random: Callable[[], float], shape: float) -> float:
    """R. C. H. Cheng, "The generation of gamma variables with non-integral shape parameter"."""
    spread = sqrt(2.0 * shape - 1.0)
    while True:
        first = random()
        if not 1e-7 < first < 1 - 1e-7:
            continue
        weight = first * first * (1.0 - random())
        logistic = log(first / (1.0 - first)) / spread
        candidate = shape * exp(logistic)
        bound = shape - log(4.0) + (shape + spread) * logistic - candidate
        if bound + (1.0 + log(4.5)) >= 4.5 * weight or bound >= log(weight):
            return candidate


def _gamma_below_one(random: Callable[[], float], shape: float) -> float:
    """Ahrens and Dieter's algorithm GS."""
    area = (_E + shape) / _E
    while True:
        position = area * random()
        if position <= 1.0:
            candidate = position ** (1.0 / shape)
            acceptance = exp(-candidate)
        else:
            candidate = -log((area - position) / shape)
            acceptance = candidate ** (shape - 1.0)
        if random() <= acceptance:
            return candidate


def _binomial_by_waiting(random: Callable[[], float], trials: int, chance: float) -> int:
    """Counts how many geometric waits fit in the trials."""
    rate = log2(1.0 - chance)
    successes = 0
    while rate:
        drawn = random()
        if drawn:
            trials -= floor(log2(drawn) / rate) + 1
            if trials < 0:
                break
            successes += 1
    return successes


def _binomial_by_rejection(random: Callable[[], float], trials: int, chance: float) -> int:
    """W. Hoermann's algorithm BTRS, from "The generation of binomial random variates"."""

    def log_arrangements(successes: int) -> float:
        return -lgamma(successes + 1) - lgamma(trials - successes + 1)

    deviation = sqrt(trials * chance * (1.0 - chance))
    slope = 1.15 + 2.53 * deviation
    tail = -0.0873 + 0.0248 * slope + 0.01 * chance
    center = trials * chance + 0.5
    mode = floor((trials + 1) * chance)
    while True:
        offset = random() - 0.5
        margin = 0.5 - abs(offset)
        if not margin:
            continue
        candidate = floor((2.0 * tail / margin + slope) * offset + center)
        if not 0 <= candidate <= trials:
            continue
        height = random()
        if margin >= 0.07 and height <= 0.92 - 4.2 / slope:
            return candidate
        height *= (2.83 + 5.1 / slope) * deviation / (tail / (margin * margin) + slope)
        odds = (candidate - mode) * log(chance / (1.0 - chance))
        if not height or log(height) <= log_arrangements(candidate) - log_arrangements(mode) + odds:
            return candidate


class Random(_random.Random):
    """A generator with its own state. A subclass may override random() and getrandbits()."""

    VERSION = 3

    def __init__(self, x: object = None) -> None:
        self.seed(x)

    def seed(self, a: object = None, version: int = 2) -> None:
        """Restarts the sequence from a number or text, or from the host's entropy."""
        if a is None:
            seeded(self)
        else:
            _random.seed(self, _seed_key(a, version))

    def getstate(self) -> tuple:
        words = _random.get_words(self)
        spare = _random.swap_spare_normal(self, None)
        _random.swap_spare_normal(self, spare)
        return self.VERSION, words, spare

    def setstate(self, state: tuple) -> None:
        if state[0] not in (2, 3):
            raise ValueError(
                f"state with version {state[0]} passed to Random.setstate() "
                f"of version {self.VERSION}"
            )
        _, words, spare = state
        _random.set_words(self, words)
        _random.swap_spare_normal(self, spare)

    def __reduce__(self) -> tuple:
        return type(self), (), self.getstate()

    def __setstate__(self, state: tuple) -> None:
        self.setstate(state)

    def randbytes(self, n: int) -> bytes:
        return self.getrandbits(n * 8).to_bytes(n, "little")

    def sample(self, population: list, k: int, *, counts: list[int] | None = None) -> list:
        """Chooses k items without replacement. `counts` says how often each item occurs."""
        if not _is_sequence(population):
            raise TypeError("Population must be a sequence.  For dicts or sets, use sorted(d).")
        if counts is None:
            return [population[at] for at in _distinct_positions(self, len(population), k)]
        from bisect import bisect

        totals = list(accumulate(counts))
        if len(totals) != len(population):
            raise ValueError("The number of counts does not match the population")
        size = totals.pop() if totals else 0
        if not isinstance(size, int):
            raise TypeError("Counts must be integers")
        if size < 0:
            raise ValueError("Counts must be non-negative")
        return [population[bisect(totals, at)] for at in _distinct_positions(self, size, k)]

    def choices(
        self,
        population: list,
        weights: list[float] | None = None,
        *,
        cum_weights: list[float] | None = None,
        k: int = 1,
    ) -> list:
        """Chooses k items with replacement."""
        random = self.random
        size = len(population)
        if weights is None and cum_weights is None:
            return [population[int(random() * size)] for _ in range(k)]
        from bisect import bisect

        if cum_weights is None:
            if isinstance(weights, int):
                raise TypeError(f"The number of choices must be a keyword argument: k={weights}")
            cum_weights = list(accumulate(weights))
        elif weights is not None:
            raise TypeError("Cannot specify both weights and cumulative weights")
        if len(cum_weights) != size:
            raise ValueError("The number of weights does not match the population")
        total = cum_weights[-1] + 0.0
        if total <= 0:
            raise ValueError("Total of weights must be greater than zero")
        if not isfinite(total):
            raise ValueError("Total of weights must be finite")
        return [population[bisect(cum_weights, random() * total, 0, size - 1)] for _ in range(k)]

    def uniform(self, a: float, b: float) -> float:
        return a + (b - a) * self.random()

    def triangular(self, low: float = 0.0, high: float = 1.0, mode: float | None = None) -> float:
        drawn = self.random()
        if mode is not None and high == low:
            return low
        peak = 0.5 if mode is None else (mode - low) / (high - low)
        if drawn > peak:
            return high + (low - high) * sqrt((1.0 - drawn) * (1.0 - peak))
        return low + (high - low) * sqrt(drawn * peak)

    def normalvariate(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """A normal variate, by Kinderman and Monahan's ratio of uniforms."""
        width = 4 * exp(-0.5) / sqrt(2.0)
        while True:
            above = width * (self.random() - 0.5)
            below = 1.0 - self.random()
            ratio = above / below
            if ratio * ratio / 4 <= -log(below):
                return mu + ratio * sigma

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        """A normal variate, by the Box-Muller transform, which makes two at a time."""
        normal = _random.swap_spare_normal(self, None)
        if normal is None:
            angle = self.random() * tau
            radius = sqrt(-2.0 * log(1.0 - self.random()))
            normal = cos(angle) * radius
            _random.swap_spare_normal(self, sin(angle) * radius)
        return mu + normal * sigma

    def lognormvariate(self, mu: float, sigma: float) -> float:
        return exp(self.normalvariate(mu, sigma))

    def expovariate(self, lambd: float = 1.0) -> float:
        return -log(1.0 - self.random()) / lambd

    def vonmisesvariate(self, mu: float, kappa: float) -> float:
        """An angle around `mu`, by Best and Fisher's wrapped Cauchy envelope."""
        if kappa <= 1e-6:
            return tau * self.random()
        inverse = 0.5 / kappa
        envelope = inverse + sqrt(1.0 + inverse * inverse)
        while True:
            cosine = cos(pi * self.random())
            excess = cosine / (envelope + cosine)
            height = self.random()
            if height < 1.0 - excess * excess or height <= (1.0 - excess) * exp(excess):
                break
        angle = acos((1.0 / envelope + cosine) / (1.0 + 1.0 / envelope * cosine))
        return (mu + angle if self.random() > 0.5 else mu - angle) % tau

    def gammavariate(self, alpha: float, beta: float) -> float:
        if alpha <= 0 or beta <= 0:
            raise ValueError("gammavariate: alpha and beta must be > 0.0")
        if alpha == 1:
            return -log(1.0 - self.random()) * beta
        return (_gamma_above_one if alpha > 1 else _gamma_below_one)(self.random, alpha) * beta

    def betavariate(self, alpha: float, beta: float) -> float:
        share = self.gammavariate(alpha, 1.0)
        return share / (share + self.gammavariate(beta, 1.0)) if share else 0.0

    def paretovariate(self, alpha: float) -> float:
        return (1.0 - self.random()) ** (-1.0 / alpha)

    def weibullvariate(self, alpha: float, beta: float) -> float:
        return alpha * (-log(1.0 - self.random())) ** (1.0 / beta)

    def binomialvariate(self, n: int = 1, p: float = 0.5) -> int:
        if n < 0:
            raise ValueError("n must be non-negative")
        if not 0 <= p <= 1:
            raise ValueError("p must be in the range 0.0 <= p <= 1.0")
        if p in (0, 1):
            return n if p else 0
        if n == 1:
            return int(self.random() < p)
        if p > 0.5:
            return n - self.binomialvariate(n, 1.0 - p)
        return (_binomial_by_waiting if n * p < 10 else _binomial_by_rejection)(self.random, n, p)


class SystemRandom(Random):
    """Draws every bit from the host's entropy."""

    def random(self) -> float:
        return self.getrandbits(53) / 2**53

    def getrandbits(self, k: int) -> int:
        if k < 0:
            raise ValueError("number of bits must be non-negative")
        return int.from_bytes(entropy((k + 7) // 8)) >> -k % 8

    def seed(self, *args: object, **keywords: object) -> None:
        """Does nothing, as there is no state."""

    def getstate(self, *args: object) -> tuple:
        raise NotImplementedError("System entropy source does not have state.")

    setstate = getstate


# Each sandbox has its own state for this generator, seeded on first use.
_shared = Random.__new__(Random)

betavariate = _shared.betavariate
binomialvariate = _shared.binomialvariate
choice = _shared.choice
choices = _shared.choices
expovariate = _shared.expovariate
gammavariate = _shared.gammavariate
gauss = _shared.gauss
getrandbits = _shared.getrandbits
getstate = _shared.getstate
lognormvariate = _shared.lognormvariate
normalvariate = _shared.normalvariate
paretovariate = _shared.paretovariate
randbytes = _shared.randbytes
randint = _shared.randint
random = _shared.random
randrange = _shared.randrange
sample = _shared.sample
seed = _shared.seed
setstate = _shared.setstate
shuffle = _shared.shuffle
triangular = _shared.triangular
uniform = _shared.uniform
vonmisesvariate = _shared.vonmisesvariate
weibullvariate = _shared.weibullvariate
