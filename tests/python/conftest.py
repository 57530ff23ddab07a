import asyncio

import cloche
import pytest


@pytest.fixture(params=["run", "arun", "run inside a loop"])
def run(request):
    """Each way to run one script."""

    async def inside_a_loop(code, **options):
        return cloche.run(code, **options)

    if request.param == "run":
        return cloche.run
    start = cloche.arun if request.param == "arun" else inside_a_loop
    return lambda code, **options: asyncio.run(start(code, **options))
