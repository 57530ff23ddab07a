"""One contract for every store, and then what is particular to each."""

import os
import stat
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import redis
import redis.asyncio
from cloche.stores import (
    ConflictError,
    FileStore,
    MemoryStore,
    RedisStore,
    SessionStore,
    open_store,
)
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

AWKWARD_IDS = [
    *("work", "Work", "WORK", "work ", "work.", "caf\u00e9", "cafe\u0301", "\u4f1a\u8bdd"),
    *("", ".", "..", "../out", "../../out", "a/b", "a\\b", "a-b", "~", "con", "-rf"),
    *("*", "[a]", "a?", "a\0b", "a\nb", "%2e%2e", "x" * 1000, "x" * 1001),
]


@pytest.fixture(params=["memory", "files", "redis"])
def store(request, tmp_path):
    if request.param == "redis":
        return open_store(request.getfixturevalue("redis_url"))
    return MemoryStore() if request.param == "memory" else FileStore(tmp_path / "store")


def wait_until_gone(store, id):
    deadline = time.monotonic() + 60
    while store.load(id) is not None:
        assert time.monotonic() < deadline
        time.sleep(0.01)


def test_an_empty_store(store):
    assert isinstance(store, SessionStore)
    assert store.load("a") is None
    store.delete("a", "1")
    assert store.list() == []


@pytest.mark.parametrize("data", [b"", b"\n", bytes(range(256)) * 8192], ids=len)
def test_bytes_come_back_as_they_were(store, data):
    version = store.save("a", data, None)
    assert store.load("a") == (data, version)


def test_only_the_current_version_can_be_replaced_or_deleted(store):
    first = store.save("a", b"1", None)
    second = store.save("a", b"2", first)
    for stale in (None, first):
        with pytest.raises(ConflictError, match="'a'"):
            store.save("a", b"3", stale)
    with pytest.raises(ConflictError):
        store.delete("a", first)
    assert store.load("a") == (b"2", second)
    store.delete("a", second)
    with pytest.raises(ConflictError):
        store.save("a", b"3", second)
    assert (store.load("a"), store.list()) == (None, [])


def test_a_version_never_comes_back(store):
    versions = []
    for _ in range(3):
        versions.append(store.save("a", b"same", None))
        versions.append(store.save("a", b"same", versions[-1]))
        store.delete("a", versions[-1])
    assert len(set(versions)) == 6


def test_an_expired_record_is_absent(store):
    store.save("lasting", b"", None, ttl=3600)
    old = store.save("brief", b"old", None, ttl=0.01)
    wait_until_gone(store, "brief")
    with pytest.raises(ConflictError):
        store.save("brief", b"new", old)
    store.delete("brief", "another version")
    assert store.list() == ["lasting"]
    store.save("brief", b"old", None, ttl=0.01)
    wait_until_gone(store, "brief")
    store.save("brief", b"new", None)
    assert store.load("brief")[0] == b"new"


def test_each_save_sets_the_expiry_anew(store):
    store.save("shortened", b"", store.save("shortened", b"", None), ttl=0.01)
    wait_until_gone(store, "shortened")
    for ttl in (0.1, 1, 10):  # on a loaded machine, the first may expire too soon
        try:
            store.save("lifted", b"", store.save("lifted", b"", None, ttl=ttl))
            break
        except ConflictError:
            continue
    store.save("clock", b"", None, ttl=ttl)
    wait_until_gone(store, "clock")
    assert store.list() == ["lifted"]


@pytest.mark.parametrize("ttl", [0, -1, float("nan"), float("inf"), "60", True])
def test_a_bad_ttl_changes_nothing(store, ttl):
    version = store.save("a", b"kept", None)
    with pytest.raises((TypeError, ValueError), match="ttl must be"):
        store.save("a", b"lost", version, ttl)
    assert store.load("a") == (b"kept", version)


def test_awkward_ids_stay_apart(store):
    for id in AWKWARD_IDS:
        store.save(id, id.encode(), None)
    assert sorted(store.list()) == sorted(AWKWARD_IDS)
    assert [store.load(id)[0].decode() for id in AWKWARD_IDS] == AWKWARD_IDS


@settings(
    max_examples=30,
    deadline=None,
    derandomize=True,
    suppress_health_check=[HealthCheck.function_scoped_fixture],
)
@given(st.dictionaries(st.text(), st.binary(), max_size=4))
def test_any_ids_and_data_round_trip(store, records):
    versions = {id: store.save(id, data, None) for id, data in records.items()}
    assert {id: store.load(id)[0] for id in store.list()} == records
    for id, version in versions.items():
        store.delete(id, version)


def test_racing_threads_lose_no_update(store):
    def add_one(_):
        while True:
            data, version = store.load("count") or (b"0", None)
            try:
                store.save("count", b"%d" % (int(data) + 1), version)
                return int(data)
            except ConflictError:
                continue

    with ThreadPoolExecutor(6) as pool:
        assert sorted(pool.map(add_one, range(60))) == list(range(60))


def test_no_id_leaves_the_folder_or_depends_on_case(tmp_path):
    folder = tmp_path / "a" / "b" / "store"
    store = FileStore(folder)
    for id in [*AWKWARD_IDS, str(tmp_path / "absolute")]:
        store.save(id, b"", None)
    files = [path for path in tmp_path.rglob("*") if path.is_file()]
    records = [path.name for path in files if path.parent == folder]
    assert all(folder in path.parents for path in files)
    assert len(records) == len(AWKWARD_IDS) + 1
    assert all(name.isascii() and name == name.lower() and len(name) < 100 for name in records)


def test_the_default_folder_is_private(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    folder = tmp_path / "cloche" / "sessions"
    folder.mkdir(0o755, parents=True)
    open_store().save("a", b"secret", None)
    assert FileStore(folder).list() == ["a"]
    assert {stat.S_IMODE(path.stat().st_mode) for path in [folder, *folder.rglob("*")]} == {
        0o700,
        0o600,
    }


@pytest.mark.skipif(sys.platform != "linux", reason="macOS has another folder")
def test_a_relative_data_directory_is_ignored(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", "relative")
    monkeypatch.setenv("HOME", str(tmp_path))
    assert FileStore().directory == tmp_path / ".local/share/cloche/sessions"


@pytest.mark.skipif(sys.platform != "linux", reason="macOS syncs with fcntl")
def test_a_file_is_synced_before_its_rename_and_the_folder_after(tmp_path, monkeypatch):
    store, steps, replace = FileStore(tmp_path), [], os.replace

    def sync(descriptor):
        status = os.fstat(descriptor)
        steps.append("folder" if stat.S_ISDIR(status.st_mode) else status.st_size > 1000)

    monkeypatch.setattr(os, "fsync", sync)
    monkeypatch.setattr(os, "replace", lambda *paths: (steps.append("rename"), replace(*paths)))
    store.save("a", b"x" * 1000, None)
    assert steps == [True, "rename", "folder"]


def test_a_write_that_fails_leaves_the_old_record_and_no_draft(tmp_path, monkeypatch):
    def full(*_):
        raise OSError("no space left")

    store = FileStore(tmp_path)
    version = store.save("a", b"old", None)
    monkeypatch.setattr(os, "replace", full)
    with pytest.raises(OSError, match="no space"):
        store.save("a", b"new", version)
    assert store.load("a") == (b"old", version)
    assert list(tmp_path.rglob("*.draft")) == []


def test_a_damaged_file_is_named_and_hides_no_other(tmp_path):
    store = FileStore(tmp_path)
    store.save("bad", b"", None)
    store.save("good", b"", None)
    (path,) = tmp_path.glob("bad-*")
    path.write_bytes(b"\xff\xfe")
    (tmp_path / "notes.txt").write_text("someone else's")
    with pytest.raises(OSError, match=f"{path.name} is damaged"):
        store.load("bad")
    assert store.list() == ["good"]


def test_expired_records_and_old_drafts_are_swept(tmp_path):
    store = FileStore(tmp_path)
    store.save("brief", b"", None, ttl=0.01)
    wait_until_gone(store, "brief")
    scratch = tmp_path / ".cloche-scratch"
    (scratch / "old.draft").touch()
    for path in scratch.iterdir():
        os.utime(path, (0, 0))
    (scratch / "new.draft").touch()
    store.save("other", b"", None)
    assert [path.name[:5] for path in tmp_path.glob("*.cloche")] == ["other"]
    assert [path.name for path in scratch.glob("*.draft")] == ["new.draft"]


def test_redis_prefixes_are_literal_and_keep_stores_apart(redis_server):
    client = redis.Redis.from_url(redis_server)
    plain = RedisStore(client, prefix="app1:")
    starred = open_store(f"{redis_server}/0?prefix=app%2A:&client_name=test")
    plain.save("a", b"", None)
    starred.save("b", b"", None)
    assert (plain.list(), starred.list()) == (["a"], ["b"])
    assert client.exists("app1:a", "app*:b") == 2


def test_a_save_that_redis_gets_twice_succeeds(redis_server):
    class Repeating(redis.Redis):
        def eval(self, *arguments):
            super().eval(*arguments)
            return super().eval(*arguments)

    store = RedisStore(Repeating.from_url(redis_server), prefix="twice:")
    version = store.save("a", b"1", None)
    assert store.load("a") == (b"1", version)


def test_redis_mistakes_are_clear(redis_server, tmp_path, monkeypatch):
    with pytest.raises(ValueError, match="decode_responses"):
        RedisStore(redis.Redis.from_url(redis_server, decode_responses=True))
    with pytest.raises(ConnectionError, match="Redis: .*absent.sock"):
        open_store(f"unix://{tmp_path}/absent.sock").load("a")
    monkeypatch.setitem(sys.modules, "redis", None)
    with pytest.raises(ImportError, match=r"cloche\[redis\]"):
        open_store(redis_server)


@pytest.mark.parametrize("password", ["secret/x", "secret?x", "secret#x", "1/secret", "1?secret="])
def test_a_password_that_breaks_its_url_is_neither_shown_nor_taken_for_a_port(password):
    with pytest.raises(ValueError, match="Percent-encode") as caught:
        open_store(f"redis://:{password}@127.0.0.1:1/0")
    assert "secret" not in str(caught.value) and caught.value.__context__ is None


def test_what_cannot_be_a_redis_store_is_refused_at_once(redis_server):
    for rest in ("/first", "/0?prefx=a", "/0?socket_timeout=long"):
        with pytest.raises(ValueError, match="a Redis URL is"):
            open_store(redis_server + rest)
    for server in (6379, redis.asyncio.Redis.from_url(redis_server)):
        with pytest.raises(TypeError, match="sync client"):
            RedisStore(server)


def test_naming_a_store(tmp_path, monkeypatch, redis_server):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("HOME", str(tmp_path))
    folder = tmp_path / "my sessions"
    for location in (folder, str(folder), folder.as_uri(), "my sessions/", "~/my sessions"):
        assert open_store(location).directory == folder
    assert open_store("./a:b").directory == open_store(Path("a:b")).directory == tmp_path / "a:b"
    assert isinstance(open_store("memory:"), MemoryStore)
    assert open_store(f" {redis_server.upper()}?prefix=named:\r\n").list() == []


@pytest.mark.parametrize(
    "location",
    ["postgres://me:secret@db/x", "redis:/secret", "file://host/secret", "memory:secret"],
)
def test_an_unknown_store_is_refused_without_showing_its_password(location):
    with pytest.raises(ValueError, match="give a folder's path") as caught:
        open_store(location)
    assert "secret" not in str(caught.value)


def test_a_path_that_is_no_folder_is_refused(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(NotADirectoryError, match="not a folder"):
        open_store(tmp_path / "file")
    with pytest.raises(ValueError, match="empty"):
        open_store("")
