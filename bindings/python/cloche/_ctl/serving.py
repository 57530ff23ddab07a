"""`clochectl serve`."""

import contextlib
import resource

from cloche._ctl.hosting import open_named_store, setup_of
from cloche._ctl.options import Options
from cloche._ctl.tls import tls_context
from cloche._ctl.toolset import named_toolset
from cloche._daemon import http
from cloche._daemon.listeners import tcp_listener, unix_listener
from cloche._daemon.runner import Bounds
from cloche._daemon.service import Service
from cloche.client._addresses import default_socket

_OPEN_FILES = 8192


def _allow_more_files() -> None:
    """Each worker and each connection takes descriptors, and a shell's limit may be only 256."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    wanted = _OPEN_FILES if hard == resource.RLIM_INFINITY else min(hard, _OPEN_FILES)
    if 0 <= soft < wanted:
        resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))


def serve(options: Options) -> None:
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
        setup = setup_of(
            options,
            open_named_store(options),
            named_toolset(options),
            options.limits(),
            bounds=Bounds(
                options.max_sessions, options.max_cells, options.lease, options.keep_results
            ),
            isolation=options.chosen_isolation(),
            max_idle=options.max_idle,
        )
        http.serve(Service(setup), listeners, options.max_request)
