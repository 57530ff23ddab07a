"""Ranges, deques and dict views leave the sandbox as lists."""

from collections.abc import Iterable
from decimal import Decimal

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


def total(numbers: Iterable[int]) -> int:
    return sum(numbers)


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("total(range(4)), total({1: 2}.values()), total(deque([5]))", (6, 2, 5)),
        ("range(3), {1: 2}.keys(), {1: 2}.items()", ([0, 1, 2], [1], [(1, 2)])),
        ("OrderedDict(a=1).keys(), OrderedDict(a=1).values()", (["a"], [1])),
        ("deque([range(1), Decimal(2)])", [[0], Decimal(2)]),
    ],
)
def test_they_leave_as_lists(code, expected):
    imports = "from collections import OrderedDict, deque\nfrom decimal import Decimal\n"
    assert cloche.run(imports + code, tools={"total": total}).unwrap() == expected


def test_a_deque_keeps_its_cycle():
    value = cloche.run("from collections import deque\nd = deque()\nd.append(d)\nd").unwrap()
    assert value[0] is value


def test_a_range_that_is_a_key_is_opaque():
    (key,) = cloche.run("{range(3): 1}").unwrap()
    assert key.type == "range"


@pytest.mark.parametrize("code", ["range(10**12)", "total(range(10**12))", "range(10**30)"])
def test_a_huge_range_is_a_memory_stop(code):
    assert cloche.run(code, tools={"total": total}).stopped_by == "memory"
