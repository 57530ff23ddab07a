"""Where a daemon may be, and what a token may be."""

import contextlib
import os
import re

_LONGEST_SOCKET_PATH = 103  # on macOS, which has the shortest


def default_socket() -> str:
    """Raises PermissionError if another user could have put a socket there."""
    runtime = os.environ.get("XDG_RUNTIME_DIR", "")
    if os.path.isabs(runtime):
        folder = os.path.join(runtime, "cloche")
    else:
        folder = os.path.join(os.environ.get("TMPDIR") or "/tmp", f"cloche-{os.geteuid()}")
    with contextlib.suppress(FileNotFoundError):
        found = os.lstat(folder)
        if found.st_uid != os.geteuid() or found.st_mode & 0o077:
            raise PermissionError(f"{folder} must be a folder of your own, with the mode 700")
    return os.path.join(folder, "daemon.sock")


def check_socket_path(path: str) -> None:
    if not 0 < len(os.fsencode(path)) <= _LONGEST_SOCKET_PATH:
        raise ValueError(f"a socket's path must have 1 to {_LONGEST_SOCKET_PATH} bytes: {path!r}")


def check_token(token: str) -> None:
    if not re.fullmatch(r"[!-~]+", token):
        raise ValueError("the token must be printable ASCII, with no spaces")


def is_loopback(host: str) -> bool:
    import ipaddress

    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"
