"""A command with no daemon, which hosts the API in its own process."""

import asyncio
import json
import os
import threading

from cloche import Limits
from cloche._ctl.hosting import open_named_store, setup_of
from cloche._ctl.options import Options
from cloche._ctl.toolset import Toolset, named_toolset
from cloche._daemon.journal import Journal
from cloche._daemon.refusals import Refusal
from cloche._daemon.service import Service
from cloche._daemon.threads import new_loop
from cloche.client import Client
from cloche.client._outcomes import daemon_error
from cloche.client._protocol import Json
from cloche.client._transport import Request, answer_of
from cloche.stores import FileStore, SessionStore

# A paused session can be loaded only with the tools that it waits for.
_LOADING_PAUSES = ("approve", "deny", "vars", "fork", "interrupt")
_RUNNING_CODE = ("run", "attach", "approve", "deny")


def _is_private(store: SessionStore) -> bool:
    if not isinstance(store, FileStore):
        return False
    found = [os.stat(path) for path in (store.directory, store.directory / "cells")]
    return all(each.st_uid == os.geteuid() and not each.st_mode & 0o022 for each in found)


def _as_paused(
    options: Options, store: SessionStore, toolset: Toolset
) -> tuple[Toolset, Limits] | None:
    """A paused cell goes on under the flags that it began with. No gate is ever dropped."""
    key = options.secret("key")
    try:
        journal = Journal(store, key)
        cell = journal.read(f"cell:{options.cell}") if options.cell else None
        flags = journal.read(f"flags:{cell['session'] if cell else options.session}")
    except Refusal as refusal:
        raise daemon_error(refusal.code, str(refusal)) from None
    if flags is None:
        if options.command in _RUNNING_CODE and toolset and "pause" not in toolset:
            raise ValueError(
                f"the session {options.session!r} is not paused, or clochectl did not pause it:"
                " in that case, name its gates with --pause"
            )
        return None
    earlier: Toolset = flags["tools"]
    gates = [*dict.fromkeys([*earlier.pop("pause", ()), *toolset.get("pause", ())])]
    # Whoever can write to the store must not get to choose what this process imports.
    if (missing := earlier.keys() - toolset.keys()) and key is None and not _is_private(store):
        needed = " ".join(f"--{flag} {each}" for flag in sorted(missing) for each in earlier[flag])
        raise ValueError(f"others may write to this store and it has no key, so repeat: {needed}")
    return earlier | toolset | {"pause": gates}, Limits(**flags["limits"])


class LocalClient(Client):
    """Asks a service in this process, which runs on a thread as a daemon would in its own."""

    def __init__(self, options: Options) -> None:
        self.session = options.session
        store, toolset, limits = open_named_store(options), named_toolset(options), options.limits()
        if options.command in _LOADING_PAUSES and (paused := _as_paused(options, store, toolset)):
            toolset, limits = paused
        elif options.command not in _RUNNING_CODE:
            toolset = {}
        self._service = Service(setup_of(options, store, toolset, limits))
        self._loop = new_loop()
        threading.Thread(target=self._loop.run_forever, name="cloche", daemon=True).start()

    def _exchange(self, request: Request) -> Json:
        handling = self._service.handle(request.method, request.target, request.payload())
        status, answer = asyncio.run_coroutine_threadsafe(handling, self._loop).result()
        return answer_of(status, json.dumps(answer).encode())
