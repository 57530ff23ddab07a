import asyncio
import itertools
import socket
import subprocess

import cloche
import ctl_fixture
import pytest


@pytest.fixture(scope="module", params=[None, "process"], ids=["in process", "isolated"])
def isolation(request):
    """Runs a test with each value as the default of `isolation`."""
    with pytest.MonkeyPatch.context() as patch:
        for function in (cloche.Session.__init__, cloche.run, cloche.arun):
            patch.setitem(function.__kwdefaults__, "isolation", request.param)
        yield request.param


@pytest.fixture(params=["run", "arun", "run inside a loop"])
def run(request):
    """Each way to run one script."""

    async def inside_a_loop(code, **options):
        return cloche.run(code, **options)

    if request.param == "run":
        return cloche.run
    start = cloche.arun if request.param == "arun" else inside_a_loop
    return lambda code, **options: asyncio.run(start(code, **options))


@pytest.fixture(scope="session")
def redis_server(tmp_path_factory):
    """The URL of a redis-server that this run has started on loopback."""
    for _ in range(5):  # another process may take the port first
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = probe.getsockname()[1]
        command = ["redis-server", "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        folder = tmp_path_factory.mktemp("redis")
        with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
            try:
                if any("Ready to accept connections" in line for line in server.stdout):
                    yield f"redis://127.0.0.1:{port}"
                    return
            finally:
                server.kill()
    pytest.fail("redis-server did not start")


_prefixes = itertools.count()


@pytest.fixture
def redis_url(redis_server):
    """The URL of an empty Redis store."""
    return f"{redis_server}?prefix=test{next(_prefixes)}:"


@pytest.fixture(params=["files", "redis"])
def shared_store(request, tmp_path):
    """The path or URL of each kind of store that processes can share."""
    is_redis = request.param == "redis"
    return request.getfixturevalue("redis_url") if is_redis else str(tmp_path / "store")


@pytest.fixture
def shell(tmp_path):
    """Runs `clochectl`, apart from the user's own store and daemon."""
    with ctl_fixture.Shell(tmp_path) as made:
        yield made
