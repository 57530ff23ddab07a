"""Copying to the host stays within a cell's limits."""

import threading

import cloche
import pytest

pytestmark = pytest.mark.usefixtures("isolation")

# These keys are all different in the script, and all collide in the host.
COLLIDING = """
class Key(int):
    def __hash__(self):
        return id(self) >> 4
keys = {Key(i * (2**61 - 1)) for i in range(60_000)}
"""


@pytest.fixture(scope="module")
def session(isolation):
    session = cloche.Session({"take": lambda keys: None}, limits=cloche.Limits(time=60))
    assert session.run(COLLIDING).ok
    return session


@pytest.mark.parametrize("code", ["keys", "take(keys)"])
def test_a_slow_copy_is_a_time_stop(session, code):
    result = session.run(code, limits=cloche.Limits(time=0.5))
    assert (result.stopped_by, result.value, result.calls) == ("time", None, [])
    assert "0.5 s was reached while copying" in result.text
    assert session.run("len(keys)").value == 60_000


@pytest.mark.parametrize("code", ["keys", "take(keys)"])
def test_a_slow_copy_can_be_interrupted(session, code):
    threading.Timer(0.2, session.interrupt).start()
    assert session.run(code).stopped_by == "interrupt"


def test_a_key_that_would_take_for_ever_to_hash_is_opaque():
    code = """
class Key(tuple):
    def __hash__(self):
        return 1
pair = ()
for _ in range(100):
    pair = pair, pair
{Key(pair)}
"""
    (key,) = cloche.run(code).value
    assert isinstance(key, cloche.Opaque)


def test_a_slow_copy_out_of_a_paused_session_is_given_up():
    session = cloche.Session([cloche.tool(abs, pause=True)], limits=cloche.Limits(time=0.3))
    (call,) = session.run(COLLIDING + "abs(-1)", limits=cloche.Limits(time=60)).pending
    with pytest.raises(TimeoutError, match="while copying 'keys'"):
        session.get("keys")
    assert session.resume({call.id: cloche.Approve()}).value == 1


def test_the_script_has_only_the_time_that_its_copies_left():
    session = cloche.Session([cloche.tool(len, name="take", pause=True)])
    assert session.run(COLLIDING + "some = set(list(keys)[:5000])\ndel keys").ok
    copied = session.run("take(some)\nfor _ in range(20_000): pass").usage.time
    limits = cloche.Limits(time=copied)
    twin = cloche.Session.load(session.dump(), tools=session.tools, limits=limits)
    assert twin.resume({twin.pending[0].id: cloche.Approve()}).stopped_by == "time"
