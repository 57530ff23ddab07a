"""What earlier releases stored still opens, and what cannot be read is refused.

Each folder in stored_sessions holds what a release wrote, and never changes. For a new format, run
this file with the path of a new folder, and add that folder to the `store` fixture.
"""

import shutil
import sys
from pathlib import Path

import cloche
import pytest
from cloche import Approve, Deny, Sessions, SnapshotError
from cloche.stores import FileStore, MemoryStore
from store_faults import Mortal, dies

EXAMPLES = Path(__file__).parent / "stored_sessions"
KEY = b"the key of the examples"


def open_sessions(store, **options):
    mortal = Mortal(store)

    def pay(amount, details=None):
        return mortal.die() if details else amount

    tools = [cloche.tool(pay, pause=lambda call: call.args["amount"] > 100)]
    return Sessions(mortal, tools, lease=0.01, **options)


def write_examples(folder):
    store = FileStore(folder)
    open_sessions(store).run("Idle/\u00e9", "numbers = (n * n for n in range(9))\nnext(numbers)")
    open_sessions(store, key=KEY).run("paused", "xs = [1]")
    open_sessions(store, key=KEY).run("paused", "xs.append(2)\nxs + [pay(500)]", fork=True)
    open_sessions(store, key=KEY).run("lost", "x = 1")
    with dies():
        open_sessions(store, key=KEY).run("lost", "x = 2\npay(7, {3})")
    shutil.rmtree(folder / ".cloche-scratch")


@pytest.fixture(params=["format-1", "written now"])
def store(request, tmp_path):
    if request.param == "written now":
        write_examples(tmp_path)
    else:
        shutil.copytree(EXAMPLES / request.param, tmp_path, dirs_exist_ok=True)
    return FileStore(tmp_path)


def test_an_idle_session_opens(store):
    assert open_sessions(store).list() == ["Idle/\u00e9", "lost", "paused"]
    assert open_sessions(store).run("Idle/\u00e9", "next(numbers), next(numbers)").value == (1, 4)


@pytest.mark.parametrize(
    "decision, value, left", [(Approve(), [1, 2, 500], [1, 2]), (Deny(), None, [1])]
)
def test_a_paused_session_opens(store, decision, value, left):
    sessions = open_sessions(store, key=KEY)
    (call,) = sessions.pending("paused")
    assert sessions.resume("paused", {call.id: decision}).value == value
    assert sessions.run("paused", "xs").value == left


def test_a_dead_hosts_lease_opens(store):
    sessions = open_sessions(store, key=KEY)
    (call,) = sessions.run("lost", "x").unknown_calls
    assert (call.name, repr(call.args), call.line) == ("pay", "{'amount': 7, 'details': {3}}", 2)
    assert sessions.run("lost", "x").value == 1


@pytest.mark.parametrize("key", [None, KEY])
@pytest.mark.parametrize("name", ["session:a", "lease:a"])
def test_a_damaged_record_is_refused_and_left_alone_but_can_be_deleted(name, key):
    store = MemoryStore()
    open_sessions(store, key=key).run("a", "x = 1")
    with dies():
        open_sessions(store, key=key).run("a", "pay(1, 'die')")
    sessions, (data, _) = open_sessions(store, key=key), store.load(name)
    places = [*range(min(len(data), 400)), len(data) - 33, len(data) - 1]
    flipped = [data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :] for at in places]
    for damaged in [*flipped, *(data[:at] for at in places), data + b"\n"]:
        store.save(name, damaged, store.load(name)[1])
        with pytest.raises(SnapshotError, match="the stored session 'a'"):
            sessions.run("a", "x = 2")
        assert store.load(name)[0] == damaged
    assert sessions.delete("a") and store.list() == []


def test_a_later_format_is_named_as_such():
    store = MemoryStore()
    store.save("session:a", b"cloche record 2\nanything", None)
    with pytest.raises(SnapshotError, match="format 2: it needs a later release"):
        Sessions(store).variables("a")


if __name__ == "__main__":
    Path(sys.argv[1]).mkdir(parents=True)
    write_examples(Path(sys.argv[1]))
