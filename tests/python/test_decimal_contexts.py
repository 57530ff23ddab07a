"""The decimal context from one cell to the next."""

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")


def test_a_cell_that_awaits_keeps_the_precision_that_it_sets():
    session = cloche.Session()
    session.run("import asyncio, decimal\nawait asyncio.sleep(0)\ndecimal.getcontext().prec = 3")
    assert session.run("str(decimal.Decimal(1) / 3)").unwrap() == "0.333"


def test_a_stop_inside_a_task_leaves_no_precision_behind():
    session = cloche.Session(limits=cloche.Limits(steps=200_000))
    code = "async def spin():\n with decimal.localcontext(prec=2):\n  while True: pass"
    assert session.run(f"import asyncio, decimal\n{code}\nasyncio.run(spin())").stopped_by
    assert session.run("decimal.getcontext().prec").unwrap() == 28
