"""The functions of the math module, for items that need guest code."""

import math

from _core import index_of, real_of


def fsum(terms: list) -> float:
    return math.fsum([real_of(term) for term in terms])


def hypot(coordinates: tuple) -> float:
    return math.hypot(*[real_of(coordinate) for coordinate in coordinates])


def dist(p: list, q: list) -> float:
    return math.dist([real_of(x) for x in p], [real_of(x) for x in q])


def gcd(integers: tuple) -> int:
    return math.gcd(*[index_of(number) for number in integers])


def lcm(integers: tuple) -> int:
    return math.lcm(*[index_of(number) for number in integers])


def add_products(total: object, p: list, q: list, start: int) -> object:
    for left, right in zip(p[start:], q[start:]):
        total = total + left * right
    return total


def prod(iterable: list, product: object) -> object:
    for factor in iterable:
        product = product * factor
    return product
