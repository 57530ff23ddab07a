"""Hosts the API: in this process for one command, or as the daemon."""

import asyncio
import contextlib
import json
import os
import threading

from cloche import Limits
from cloche._ctl.connecting import expectations, tls_context
from cloche._ctl.flags import TOOLS, Options
from cloche._ctl.toolset import Loaded, Toolset, named_toolset
from cloche._daemon.journal import Journal
from cloche._daemon.refusals import Json, Refusal
from cloche._daemon.reports import NotingTools
from cloche._daemon.runner import Bounds
from cloche._daemon.service import Service, Setup
from cloche._daemon.threads import new_loop
from cloche.client import Client
from cloche.client._outcomes import daemon_error
from cloche.client._transport import Request, answer_of, default_socket
from cloche.stores import FileStore, SessionStore, open_store

# A paused session can be loaded only with the tools that it waits for.
_LOADING_PAUSES = ("approve", "deny", "vars", "fork", "interrupt")
_RUNNING_CODE = ("run", "attach", "approve", "deny")
_OPEN_FILES = 8192


def _open(options: Options) -> SessionStore:
    try:
        store = open_store(options.store)
        store.load("probe")  # Redis is first reached by a command
    except OSError as error:
        raise OSError(f"cannot open the store: {error}") from None
    return store


def _setup(
    options: Options, store: SessionStore, toolset: Toolset, limits: Limits, **others: object
) -> Setup:
    loaded, own = Loaded(toolset, NotingTools), expectations(options, whole=True)

    def mismatches(expected: Json) -> list[str]:
        found = []
        for flag, values in expected.items():
            if flag in own:
                found += [f"it has another {flag}, or none"] * (values != own[flag])
            elif flag in (each.name for each in TOOLS) and isinstance(values, list):
                lacking = [each for each in map(str, values) if loaded.lacks(flag, each)]
                found += [f"it was started without --{flag} {each}" for each in lacking]
            else:
                raise Refusal("bad_request", f"the body has no field {flag[:80]!r} of that type")
        return found

    flags = {"tools": toolset, "limits": limits._given}
    given: Json = others
    return Setup(store, loaded.tools, limits, options.secret("key"), flags, mismatches, **given)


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
        flags = Journal(store, key).read(f"flags:{options.session}")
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
        store, toolset, limits = _open(options), named_toolset(options), options.limits()
        if options.command in _LOADING_PAUSES and (paused := _as_paused(options, store, toolset)):
            toolset, limits = paused
        elif options.command not in _RUNNING_CODE:
            toolset = {}
        self._service = Service(_setup(options, store, toolset, limits))
        self._loop = new_loop()
        threading.Thread(target=self._loop.run_forever, name="cloche", daemon=True).start()

    def _exchange(self, request: Request) -> Json:
        handling = self._service.handle(request.method, request.target, request.payload())
        status, answer = asyncio.run_coroutine_threadsafe(handling, self._loop).result()
        return answer_of(status, json.dumps(answer).encode())


def _allow_more_files() -> None:
    """Each worker and each connection takes descriptors, and a shell's limit may be only 256."""
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def serve(options: Options) -> None:
    from cloche._daemon import http
    from cloche._daemon.listeners import tcp_listener, unix_listener

    for key in ("host", "tls_cert", "tls_key", "tls_client_ca"):
        if getattr(options, key) is not None and options.port is None:
            raise ValueError(f"--{key.replace('_', '-')} needs --port")
    if options.tls_cert is None and (options.tls_key or options.tls_client_ca):
        raise ValueError("--tls-key and --tls-client-ca need --tls-cert")
    _allow_more_files()
    with contextlib.ExitStack() as stack:
        # Commands that come while the tools load wait for the daemon, and do not run without it.
        listeners = []
        if options.port is not None:
            files = options.tls_client_ca, options.tls_cert, options.tls_key
            tls = tls_context(*files, is_server=True) if options.tls_cert else None
            tcp = tcp_listener(options.host or "127.0.0.1", options.port, options.token(), tls)
            listeners.append(stack.enter_context(tcp))
        if options.port is None or options.socket is not None:
            listeners.append(stack.enter_context(unix_listener(options.socket or default_socket())))
        setup = _setup(
            options,
            _open(options),
            named_toolset(options),
            options.limits(),
            bounds=Bounds(
                options.max_sessions, options.max_cells, options.lease, options.keep_results
            ),
            isolation=None if options.isolation == "none" else options.isolation,
            max_idle=options.max_idle,
        )
        http.serve(Service(setup), listeners, options.max_request)
