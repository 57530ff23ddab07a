"""The sockets on which a server listens. What cannot be had raises OSError or ValueError."""

import contextlib
import dataclasses
import fcntl
import hmac
import os
import socket
import ssl
import stat
from collections.abc import Iterator, Mapping

from cloche.client._addresses import check_socket_path, check_token, is_loopback

_BACKLOG = 2048


@dataclasses.dataclass(frozen=True)
class Listener:
    socket: socket.socket
    address: str
    token: str | None = dataclasses.field(default=None, repr=False)
    tls: ssl.SSLContext | None = None

    def admits(self, headers: Mapping[str, str]) -> bool:
        """Whether a request with these headers has the token, if one is needed."""
        if self.token is None:
            return True
        scheme, _, given = headers.get("authorization", "").partition(" ")
        is_right = hmac.compare_digest(given.encode("latin-1"), self.token.encode())
        return is_right and scheme.lower() == "bearer"


def _remove_stale(path: str) -> None:
    if not os.path.lexists(path):
        return
    if not stat.S_ISSOCK(os.lstat(path).st_mode):
        raise FileExistsError(f"{path} exists, and is not a socket")
    with socket.socket(socket.AF_UNIX) as probe, contextlib.suppress(ConnectionRefusedError):
        probe.settimeout(5)
        probe.connect(path)
        raise FileExistsError(f"another program listens at {path}")
    os.unlink(path)


@contextlib.contextmanager
def unix_listener(path: str) -> Iterator[Listener]:
    """A socket that only this user can reach. It replaces one that a killed daemon has left."""
    check_socket_path(path)
    os.makedirs(os.path.dirname(path) or ".", 0o700, exist_ok=True)
    flags = os.O_CREAT | os.O_WRONLY | os.O_NOFOLLOW
    with open(os.open(f"{path}.lock", flags, 0o600), "wb") as lock:
        try:
            # Unlike flock, this lock does not live on in a child that a tool has forked.
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except (BlockingIOError, PermissionError):
            raise FileExistsError(f"a daemon is serving at {path} already") from None
        _remove_stale(path)
        with socket.socket(socket.AF_UNIX) as listener:
            listener.bind(path)
            whole_path = os.path.abspath(path)
            try:
                os.chmod(path, 0o600)  # nobody can connect before it listens
                listener.listen(_BACKLOG)
                yield Listener(listener, path)
            finally:
                with contextlib.suppress(FileNotFoundError):
                    os.unlink(whole_path)


@contextlib.contextmanager
def tcp_listener(
    host: str, port: int, token: str | None, tls: ssl.SSLContext | None
) -> Iterator[Listener]:
    if token is None:
        raise ValueError("TCP needs a token: set CLOCHE_TOKEN, or give --token-file")
    check_token(token)
    if tls is None and not is_loopback(host):
        raise ValueError(f"{host!r} is not loopback, so it needs --tls-cert and --tls-key")
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=_BACKLOG)
    except OSError as error:
        raise OSError(f"cannot listen on {host}, port {port}: {error.strerror}") from None
    with listener:
        # Connections inherit it. Without it, an answer's body waits for the ACK of its head.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        shown = f"[{host}]" if ":" in host else host
        url = f"{'https' if tls else 'http'}://{shown}:{listener.getsockname()[1]}"
        yield Listener(listener, url, token, tls)
