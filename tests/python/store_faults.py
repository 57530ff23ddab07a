"""Stores that fail, and hosts that die, for the tests of `Sessions`."""

import threading
import time

import pytest

PATIENCE = 120


class Death(BaseException):
    """Unwinds a host that can no longer write to its store."""


class Intercepted:
    """A view of a store that calls `before(method, id)` ahead of each use."""

    def __init__(self, store, before):
        self._store = store
        self._before = before

    def load(self, id):
        self._before("load", id)
        return self._store.load(id)

    def save(self, id, data, version, ttl=None):
        self._before("save", id)
        return self._store.save(id, data, version, ttl)

    def delete(self, id, version):
        self._before("delete", id)
        self._store.delete(id, version)

    def list(self):
        return self._store.list()


class Mortal(Intercepted):
    """A host's view of a store. From `die()` until `revive()`, nothing that the host does arrives."""

    def __init__(self, store):
        super().__init__(store, self._check)
        self._is_dead = False

    def die(self):
        self._is_dead = True
        raise Death

    def revive(self):
        self._is_dead = False

    def _check(self, method, id):
        if self._is_dead:
            raise ConnectionError("this host is dead")


def dies():
    return pytest.raises(Death)


def is_renewal():
    return threading.current_thread().name == "cloche lease"


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)
