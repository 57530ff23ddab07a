"""The host against a stand-in for a worker that a script has taken over.

The stand-in sends prepared bytes. native/isolation/wire.h and graph.h describe them.
"""

import math
import random
import socket
import struct
import subprocess

import cloche
import pytest
from cloche import _isolation

ANSWER, PRINT, _, _, TIME_ZONE, TOOL_HELP, PLANNED_CALL = range(7)
FINISHED, FAILED, STOPPED, WAITING, YIELDED = range(5)
INT, STR, LIST, TUPLE, DICT, SET, FROZENSET, DATE = 2, 5, 7, 8, 9, 10, 11, 12
DATETIME, ZONE, FRACTION, HANDLE = 14, 16, 17, 20
NOTHING = bytes(9)
NO_ERROR = bytes(18)
LIMITS = cloche.Limits(memory="1MB", output=100, tool_calls=3, time=0.1)


def count(number):
    return bytes([number]) if number < 128 else bytes([number & 127 | 128]) + count(number >> 7)


def text(data):
    return count(len(data)) + data


def frame(*messages):
    body = b"".join(messages)
    return struct.pack("Q", len(body)) + body


def whole(number):
    return b"\3" + struct.pack("q", number)


def ref(number):
    return b"\5" + struct.pack("Q", number)


def node(kind, *contents):
    return bytes([kind]) + text(b"thing") + text(b"".join(contents))


def answer(progress, *rest, stop=0, time=0.0, timeout=math.inf):
    state = struct.pack("=BBdQQd?B", ANSWER, stop, time, 0, 0, timeout, True, progress)
    return frame(state, *rest)


def finished(*graph):
    return answer(FINISHED, NO_ERROR, *graph)


def calling(ids, tool=0, graph=None):
    calls = b"".join(struct.pack("Q", id) + count(tool) + struct.pack("I", 1) for id in ids)
    graph = graph or (ref(0) + NOTHING) * len(ids) + node(TUPLE, whole(7))
    return answer(WAITING, count(0), count(len(ids)), calls, graph)


def printed(data):
    return frame(bytes([PRINT, 0]), text(data))


def moment(*parts, zone=NOTHING):
    return struct.pack("=7i?", *parts, False) + zone


def zone(key=b"", offset=0):
    return node(ZONE, struct.pack("q", offset), text(key), b"\0", text(b""))


@pytest.fixture(scope="module")
def greeting():
    ours, theirs = socket.socketpair()
    with subprocess.Popen([_isolation.WORKER], stdin=theirs, stdout=subprocess.PIPE), ours, theirs:
        return ours.recv(1000)


@pytest.fixture
def hear(tmp_path, greeting):
    """Runs a cell in a worker that says the given bytes, and then only listens."""
    program = tmp_path / "worker"

    def hear(said, limits=LIMITS, opening=greeting, hangs_up=False):
        def pay(amount: int = 0) -> None:
            hear.paid.append(amount)

        listen = "exec /bin/dd of=/dev/null" + " count=1" * hangs_up
        program.write_text(f'#!/bin/sh\n/bin/cat "$0.bytes" >&0\n{listen} 2>/dev/null\n')
        program.chmod(0o700)
        program.with_suffix(".bytes").write_bytes(opening + said)
        _isolation.set_up(str(program))
        with cloche.Session([pay], isolation="process", limits=limits) as session:
            return session.run("")

    hear.paid = []
    yield hear
    _isolation.set_up()


def test_the_stand_in_is_believed_when_it_is_truthful(hear):
    result = hear(printed(b"hi") + calling([1]) + finished(ref(0), node(LIST, whole(3), ref(0))))
    assert (result.stdout, repr(result.value), hear.paid) == ("hi", "[3, [...]]", [7])


LIES = {
    "a huge frame": (struct.pack("Q", 1 << 40), "length"),
    "an unknown report": (frame(b"\x63"), "tag"),
    "an answer cut short": (frame(bytes([ANSWER, 0])), "length"),
    "too much output": (printed(b"x" * 60) * 2, "amount of output"),
    "output that is not text": (printed(b"\xff"), "text"),
    "an overlong character": (printed(b"\xe0\x80\x80"), "text"),
    "a tool that is not there": (calling([1], tool=1), "tool"),
    "help for such a tool": (frame(bytes([TOOL_HELP, 5])), "tool"),
    "a check that was not asked for": (frame(bytes([PLANNED_CALL, 0, 0, 0])), "request"),
    "a call id twice": (calling([1, 1]), "call id"),
    "too many calls": (calling([1, 2, 3, 4]), "number of calls"),
    "arguments that are no tuple": (calling([1], graph=whole(1) + NOTHING), "call"),
    "a keyword that is no name": (
        calling([1], graph=ref(0) + ref(1) + node(TUPLE) + node(DICT, whole(1), whole(2))),
        "keyword",
    ),
    "a path for a zone": (frame(bytes([TIME_ZONE]), text(b"../zone.tab")), "time zone"),
    "the same in a value": (finished(ref(0), zone(b"../zone.tab")), "time zone"),
    "a zone that is none": (
        finished(ref(0), node(DATETIME, moment(2000, 1, 1, 0, 0, 0, 0, zone=ref(0)))),
        "time zone",
    ),
    "an item that is not there": (finished(ref(0), node(LIST, ref(1))), "item"),
    "a hole in a tuple": (finished(ref(0), node(TUPLE, NOTHING)), "item"),
    "half an entry": (finished(ref(0), node(DICT, whole(1))), "container"),
    "a str that is not text": (finished(ref(0), node(STR, b"\xc3")), "text"),
    "a stop with no reason": (answer(STOPPED, NO_ERROR), "stop"),
    "a time that is no number": (answer(FAILED, NO_ERROR, time=math.nan), "time"),
}


@pytest.mark.parametrize("lie", LIES)
def test_a_lie_is_a_crash_and_calls_no_tool(hear, lie):
    said, what = LIES[lie]
    result = hear(said)
    assert result.stopped_by == "crash"
    assert result.text.count(f"worker process sent a bad {what}\n") == 1
    assert hear.paid == [] and len(result.stdout) <= 100


def test_the_limit_on_calls_holds_across_waits(hear):
    result = hear(b"".join(calling([id]) for id in range(1, 10)))
    assert (result.stopped_by, hear.paid) == ("crash", [7, 7, 7])


def test_a_call_cannot_be_made_again(hear):
    assert (hear(calling([1]) * 2).stopped_by, hear.paid) == ("crash", [7])


def test_waiting_for_ever_ends_after_the_wall_limit(hear):
    limits = cloche.Limits(memory="1MB", wall=0.1)
    result = hear(answer(WAITING, count(0), count(0)) * 10, limits)
    assert result.stopped_by == "crash" and "did not stop" in result.text


def test_values_that_cannot_be_are_opaque(hear):
    items = [
        node(HANDLE, struct.pack("Q", id(hear))),
        node(DATE, moment(2001, 2, 30, 0, 0, 0, 0)),
        zone(b"Nowhere/Land"),
        zone(offset=2**62),
        node(FRACTION, b"1e999999999999"),
    ]
    listed = node(LIST, *(ref(number + 1) for number in range(len(items))))
    value = hear(finished(ref(0), listed, *items)).value
    assert [type(item) for item in value] == [cloche.Opaque] * len(items)


def test_a_key_that_holds_itself_is_not_hashed(hear):
    nodes = node(SET, ref(1), ref(2)), node(TUPLE, ref(1)), node(FROZENSET, ref(2))
    value = hear(finished(ref(0), *nodes)).value
    assert {type(key) for key in value} == {cloche.Opaque, frozenset}


def test_a_worker_of_another_version_is_refused(hear):
    with pytest.raises(OSError, match="another version"):
        hear(b"", opening=frame(text(b"cloche worker 0.0.0"), text(b"")))


def test_damaged_answers_always_give_a_result(hear):
    nodes = [
        node(DICT, ref(1), ref(2), ref(3), ref(4)),
        node(STR, "ké".encode()),
        node(DATETIME, moment(2000, 1, 1, 0, 0, 0, 0, zone=ref(5))),
        node(TUPLE, whole(1), ref(1), ref(6)),
        node(SET, ref(3), ref(1)),
        zone(b"UTC"),
        node(INT, b"\1", bytes(range(12))),
    ]
    truthful = printed(b"hi") + calling([1]) + finished(ref(0), *nodes)
    assert len(hear(truthful).unwrap()) == 2
    brief = cloche.Limits(memory="1MB", wall=0)  # for a worker that claims to be asleep
    chance, outcomes = random.Random(5), set()
    for _ in range(150):
        said = bytearray(truthful)
        for _ in range(chance.randint(1, 3)):
            said[chance.randrange(len(said))] = chance.choice([0, 1, 2, 5, 8, 9, 11, 127, 255])
        # The padding ends a frame that has grown, so that no case waits for its worker.
        result = hear(bytes(said) + b"\xff" * 300, brief, hangs_up=True)
        assert result.text
        outcomes.add(result.stopped_by)
    assert outcomes >= {None, "crash"}
