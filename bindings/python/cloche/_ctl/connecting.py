"""Chooses between a daemon and this process."""

import os
import re
import socket

from cloche._ctl.options import Options
from cloche._ctl.output import Output
from cloche._ctl.toolset import named_toolset
from cloche.client import Client, DaemonError
from cloche.client._addresses import default_socket
from cloche.client._protocol import Json
from cloche.client._transport import Request

_PLACES = ("no_daemon", "url", "socket")


def _store_name(location: str | None) -> str:
    if location is None:
        from cloche.stores import FileStore

        location = str(FileStore().directory)
    elif found := re.match(r"file:(?://(?:localhost)?)?(/.*)", location):
        from urllib.parse import unquote

        location = unquote(found[1])
    elif re.match(r"[A-Za-z][A-Za-z0-9+.-]*:", location):
        return location
    return os.path.realpath(os.path.expanduser(location))


def _digest(secret: bytes | None) -> str | None:
    import hmac

    return None if secret is None else hmac.new(secret, b"cloche check", "sha256").hexdigest()


def expectations(options: Options, whole: bool = False) -> Json:
    """The store and the key, if they were named or with `whole`, as digests: both may be secret."""
    expected, key = {}, options.secret("key")
    if whole or options.store is not None:
        expected["store"] = _digest(os.fsencode(_store_name(options.store)))
    if whole or key is not None:
        expected["key"] = _digest(key)
    return expected


def _is_listening(path: str, output: Output) -> bool:
    if not os.path.lexists(path):
        return False
    with socket.socket(socket.AF_UNIX) as probe:
        try:
            probe.connect(path)
        except ConnectionRefusedError:
            output.note(
                f"clochectl: the daemon at {path} has died, so this runs without it. Start it"
                " again, or remove that file."
            )
            return False
    return True


def _address(options: Options, output: Output) -> str | None:
    """A daemon that is named must answer. The user's own is used if it is there."""
    written = [key for key in _PLACES if key in options.written]
    if len(written) > 1:
        raise ValueError("give only one of --no-daemon, --url and --socket")
    chosen = next((key for key in written or _PLACES if getattr(options, key)), None)
    if chosen == "url" and "://" not in options.url:
        raise ValueError(f"--url needs http://HOST:PORT or https://HOST:PORT, not {options.url!r}")
    if chosen is not None:
        return None if chosen == "no_daemon" else str(getattr(options, chosen))
    path = default_socket()
    return path if _is_listening(path, output) else None


def connect(options: Options, output: Output) -> Client:
    address = _address(options, output)
    if address is None:
        if options.command == "fire":
            raise ValueError("fire needs a daemon: start one with clochectl serve, or use run")
        from cloche._ctl.local import LocalClient

        return LocalClient(options)
    if options.cert_key is not None and options.cert is None:
        raise ValueError("--cert-key needs --cert")
    files = options.ca, options.cert, options.cert_key
    tls = None
    if any(files) and "://" in address:
        from cloche._ctl.tls import tls_context

        tls = tls_context(*files)
    client = Client(options.session, address=address, token=options.token(), tls=tls)
    if expected := named_toolset(options) | expectations(options):
        try:
            client._exchange(Request("POST", "/clochectl/check", expected))
        except DaemonError as error:
            if error.code == "mismatch":
                error.args = (f"the daemon at {address} cannot do as the flags say: {error}",)
            raise
    return client
