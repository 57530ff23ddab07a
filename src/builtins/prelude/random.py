"""The general forms of the draws that _random makes natively on plain arguments."""

import _random

from _core import index_of
from _host import entropy

_SEED_BYTES = 32


def seeded(generator: _random.Random, _context: None = None) -> _random.Random:
    _random.seed(generator, int.from_bytes(entropy(_SEED_BYTES)))
    return generator


def below(generator: _random.Random, limit: int) -> int:
    """An int in [0, limit), from whichever source of randomness the generator's class has."""
    kind = type(generator)
    if kind.getrandbits is _random.Random.getrandbits and kind.random is not _random.Random.random:
        return _below_from_floats(generator, limit)
    bits = limit.bit_length()
    while (drawn := generator.getrandbits(bits)) >= limit:
        pass
    return drawn


def _below_from_floats(generator: _random.Random, limit: int) -> int:
    outcomes = 2**53
    if limit >= outcomes:
        return int(generator.random() * limit)
    fair_share = (outcomes - outcomes % limit) / outcomes
    while (drawn := generator.random()) >= fair_share:
        pass
    return int(drawn * outcomes) % limit


def randrange(generator: _random.Random, start: int, stop: int | None, step: int) -> int:
    start = index_of(start)
    if stop is None:
        if step != 1:
            raise TypeError("Missing a non-None stop argument")
        if start <= 0:
            raise ValueError("empty range for randrange()")
        return below(generator, start)
    stop, step = index_of(stop), index_of(step)
    if step == 0:
        raise ValueError("zero step for randrange()")
    count = -((start - stop) // step)
    if count <= 0:
        arguments = (start, stop) if step == 1 else (start, stop, step)
        raise ValueError(f"empty range in randrange{arguments}")
    return start + step * below(generator, count)


def randint(generator: _random.Random, low: int, high: int) -> int:
    low, high = index_of(low), index_of(high)
    if high < low:
        raise ValueError(f"empty range in randint({low}, {high})")
    return low + below(generator, high - low + 1)


def choice(generator: _random.Random, sequence: list) -> object:
    if len(sequence) == 0:
        raise IndexError("Cannot choose from an empty sequence")
    return sequence[below(generator, len(sequence))]


def shuffle(generator: _random.Random, sequence: list) -> None:
    for last in range(len(sequence) - 1, 0, -1):
        chosen = below(generator, last + 1)
        sequence[last], sequence[chosen] = sequence[chosen], sequence[last]
