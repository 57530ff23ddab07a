import offline
import pytest
from shop import Shop


@pytest.fixture(autouse=True)
def no_network():
    yield
    attempts, offline.attempts[:] = list(offline.attempts), []
    assert not attempts


@pytest.fixture(params=[{}, {"isolation": "process"}], ids=["in process", "isolated"])
def options(request):
    """Of `Session`."""
    return request.param


@pytest.fixture
def shop():
    return Shop()
