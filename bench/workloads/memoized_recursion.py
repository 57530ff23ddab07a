# Edit distance through functools.cache.
from functools import cache


def distance(left, right):
    @cache
    def between(i, j):
        if i == 0 or j == 0:
            return i + j
        change = between(i - 1, j - 1) + (left[i - 1] != right[j - 1])
        return min(change, between(i - 1, j) + 1, between(i, j - 1) + 1)

    return between(len(left), len(right))


words = ["".join(chr(97 + (i * seed + i * i) % 7) for i in range(120)) for seed in range(8)]
print(sum(distance(left, right) for left in words for right in words))
