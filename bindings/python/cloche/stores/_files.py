"""A store in a folder.

A record is one file: a line of JSON with the format, id, version and expiry, and then the data. It
is written and synced under another name, and renamed under a lock that ends with its process.
"""

import builtins
import contextlib
import fcntl
import hashlib
import json
import os
import re
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO, NamedTuple

from cloche.stores._protocol import check_seconds, conflict

_FORMAT = 1
_SUFFIX = ".cloche"
_SWEEP_SECONDS = 3600
# A lock is held for one rename, so only a process that was suspended holds it this long.
_LOCK_SECONDS = 60


class _Header(NamedTuple):
    id: str
    version: str
    expires: float | None

    def is_live(self) -> bool:
        return self.expires is None or self.expires > time.time()


def _default_directory() -> Path:
    base = os.environ.get("XDG_DATA_HOME", "")
    if not os.path.isabs(base):
        base = "~/Library/Application Support" if sys.platform == "darwin" else "~/.local/share"
    return Path(base, "cloche", "sessions")


def _sync(descriptor: int) -> None:
    if sys.platform == "darwin":  # where fsync leaves the data in the drive's cache
        with contextlib.suppress(OSError):
            fcntl.fcntl(descriptor, fcntl.F_FULLFSYNC)
            return
    os.fsync(descriptor)


def _sync_directory(directory: Path) -> None:
    descriptor = os.open(directory, os.O_RDONLY | os.O_DIRECTORY)
    try:
        _sync(descriptor)
    finally:
        os.close(descriptor)


def _make_directory(directory: Path) -> None:
    if not directory.exists():
        _make_directory(directory.parent)
        directory.mkdir(0o700, exist_ok=True)
        _sync_directory(directory.parent)
    if not directory.is_dir():
        raise NotADirectoryError(f"cannot keep sessions in {directory}: it is not a folder")


def _open_private(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)


def _read_header(file: BinaryIO) -> _Header:
    try:
        fields = json.loads(file.readline())
        if fields["format"] != _FORMAT:
            raise OSError(f"{file.name} is from a later release of cloche")
        expires = None if fields["expires"] is None else float(fields["expires"])
        return _Header(str(fields["id"]), str(fields["version"]), expires)
    except (ValueError, LookupError, TypeError):
        raise OSError(f"{file.name} is damaged: restore it or remove it") from None


def _header_of(path: Path) -> _Header | None:
    try:
        with open(path, "rb", opener=_open_private) as file:
            return _read_header(file)
    except FileNotFoundError:
        return None


def _version_of(path: Path) -> str | None:
    header = _header_of(path)
    return header.version if header and header.is_live() else None


class FileStore:
    """Keeps each record in a file that only its owner can read. Processes may share the folder.

    The default is cloche/sessions in the user's data directory.
    """

    def __init__(self, directory: str | os.PathLike[str] | None = None) -> None:
        if isinstance(directory, str) and not directory.strip():
            raise ValueError("the path of the store is empty")
        chosen = _default_directory() if directory is None else Path(directory)
        self.directory = chosen.expanduser().absolute()
        self._scratch = self.directory / ".cloche-scratch"  # locks, and files being written
        _make_directory(self._scratch)
        if directory is None:
            if self.directory.stat().st_uid != os.geteuid():
                raise PermissionError(f"{self.directory} belongs to another user")
            self.directory.chmod(0o700)

    def load(self, id: str) -> tuple[bytes, str] | None:
        try:
            with open(self._path(id), "rb", opener=_open_private) as file:
                header = _read_header(file)
                return (file.read(), header.version) if header.is_live() else None
        except FileNotFoundError:
            return None

    def save(self, id: str, data: bytes, version: str | None, ttl: float | None = None) -> str:
        check_seconds("ttl", ttl)
        path = self._path(id)
        _make_directory(self._scratch)
        self._sweep_if_due()
        header = _Header(id, os.urandom(16).hex(), None if ttl is None else time.time() + ttl)
        descriptor, draft = tempfile.mkstemp(".draft", dir=self._scratch)
        try:
            with open(descriptor, "wb") as file:
                file.write(json.dumps({"format": _FORMAT, **header._asdict()}).encode() + b"\n")
                file.write(data)
                file.flush()
                _sync(descriptor)
            with self._locked(path):
                if _version_of(path) != version:
                    raise conflict(id)
                os.replace(draft, path)
        except BaseException:
            Path(draft).unlink(missing_ok=True)
            raise
        _sync_directory(self.directory)
        return header.version

    def delete(self, id: str, version: str) -> None:
        path = self._path(id)
        _make_directory(self._scratch)
        with self._locked(path):
            if _version_of(path) not in (None, version):
                raise conflict(id)
            path.unlink(missing_ok=True)
        _sync_directory(self.directory)

    def list(self) -> builtins.list[str]:
        """The ids of the records that can be read. It removes those that have expired."""
        ids = []
        for path in self.directory.glob(f"*{_SUFFIX}"):
            try:
                header = _header_of(path)
            except OSError:  # one damaged file must not hide the others
                continue
            if header is None or path != self._path(header.id):
                continue
            if header.is_live():
                ids.append(header.id)
                continue
            with self._locked(path):
                if _version_of(path) is None:
                    path.unlink(missing_ok=True)
        return ids

    def _path(self, id: str) -> Path:
        # The hash alone tells ids apart, so case and Unicode forms in file names do not matter.
        label = re.sub(r"[^A-Za-z0-9_]", "-", id[:48]).lower()
        return self.directory / f"{label}-{hashlib.sha256(id.encode()).hexdigest()[:40]}{_SUFFIX}"

    @contextlib.contextmanager
    def _locked(self, path: Path) -> Iterator[None]:
        # Records share 256 locks, so that no lock's file need ever be removed.
        with open(self._scratch / f"{path.stem[-2:]}.lock", "ab", opener=_open_private) as lock:
            deadline = time.monotonic() + _LOCK_SECONDS
            while True:
                try:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    if time.monotonic() > deadline:
                        raise TimeoutError(f"a suspended process holds {lock.name}") from None
                    time.sleep(0.001)
            try:
                yield
            finally:
                fcntl.flock(lock, fcntl.LOCK_UN)  # a forked child would keep it past the close

    def _sweep_if_due(self) -> None:
        """Removes expired records, and the drafts of writers that were killed."""
        mark, long_ago = self._scratch / "swept", time.time() - _SWEEP_SECONDS
        if mark.exists() and mark.stat().st_mtime > long_ago:
            return
        mark.touch(0o600)
        self.list()
        for draft in self._scratch.glob("*.draft"):
            with contextlib.suppress(FileNotFoundError):
                if draft.stat().st_mtime < long_ago:
                    draft.unlink()
