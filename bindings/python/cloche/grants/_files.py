"""One folder.

The system never resolves a script's path. Each step is opened from the descriptor of the step
before it, without following links, so renaming or relinking meanwhile cannot lead outside.
"""

import codecs
import contextlib
import errno
import itertools
import os
import stat
from collections.abc import Callable, Iterator
from typing import Any, Literal, TypedDict

from cloche._tools import Grant, Pause
from cloche.grants._options import byte_count

_LONGEST_PATH = 4096
_DEEPEST = 64
_MOST_LINKS = 40
_MOST_ENTRIES = 100_000
_OUTSIDE = "The path must be relative, and stay inside the granted folder"
_KINDS = {stat.S_IFREG: "file", stat.S_IFDIR: "folder", stat.S_IFLNK: "link"}


class Entry(TypedDict):
    name: str
    kind: Literal["file", "folder", "link", "other"]
    size: int


def _error(code: int, words: str | None = None) -> OSError:
    return OSError(code, words or os.strerror(code))


def _status(folder: int, name: str) -> os.stat_result | None:
    try:
        return os.stat(name, dir_fd=folder, follow_symlinks=False)
    except FileNotFoundError:
        return None


def _steps(path: str) -> list[str]:
    """The last step first."""
    if path.startswith("/"):
        raise _error(errno.EACCES, _OUTSIDE)
    steps = path.split("/")
    inner = [step for step in steps[:-1] if step not in ("", ".")]
    return [steps[-1] or ".", *reversed(inner)]


def _open_folder(parent: int | None, name: str) -> int:
    return os.open(name, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=parent)


def _require_file(status: os.stat_result | None) -> None:
    if status is not None and stat.S_ISDIR(status.st_mode):
        raise _error(errno.EISDIR)
    if status is not None and not stat.S_ISREG(status.st_mode):
        raise _error(errno.EACCES, "Not a regular file")


def _open_file(folder: int, name: str, flags: int) -> int:
    # Opening a device may have effects of its own, so look first. The flags cover a swap after it.
    _require_file(_status(folder, name))
    flags |= os.O_NOFOLLOW | os.O_NONBLOCK | os.O_NOCTTY
    descriptor = os.open(name, flags, 0o666, dir_fd=folder)
    try:
        _require_file(os.fstat(descriptor))
    except OSError:
        os.close(descriptor)
        raise
    return descriptor


def _replace(folder: int, name: str, data: bytes) -> None:
    """A failure leaves the old content, and a hard link from outside keeps it."""
    old = _status(folder, name)
    if old is not None:
        os.close(_open_file(folder, name, os.O_WRONLY))  # a rename would ignore its permissions
    draft = f".cloche-{os.urandom(8).hex()}"
    try:
        with open(_open_file(folder, draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL), "wb") as file:
            if old is not None:
                os.fchmod(file.fileno(), old.st_mode & 0o777)
            file.write(data)
        os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
    except BaseException:
        with contextlib.suppress(OSError):
            os.unlink(draft, dir_fd=folder)
        raise


class Files(Grant):
    """Gives scripts `files.read`, `read_bytes` and `list` under `root`, and with "rw", `write`.

    `max_size` bounds each file that is read or written.
    """

    def __init__(
        self,
        root: str | os.PathLike[str],
        mode: Literal["r", "rw"] = "r",
        *,
        max_size: int | str = "10MB",
        name: str = "files",
        pause: Pause = False,
    ) -> None:
        if mode not in ("r", "rw"):
            raise ValueError(f"mode must be 'r' or 'rw', not {mode!r}")
        if not os.fspath(root):
            raise ValueError("root is empty: write '.' to grant the current folder")
        self._root = os.path.realpath(os.path.expanduser(root))
        os.close(_open_folder(None, self._root))
        self._max_size = byte_count(max_size)
        functions: dict[str, Callable[..., Any]] = {
            "read": self._read,
            "read_bytes": self._read_bytes,
            "list": self._list,
        }
        super().__init__(name, functions | ({"write": self._write} if mode == "rw" else {}), pause)

    def _read(self, path: str, *, encoding: Literal["utf-8", "cp1252", "latin-1"] = "utf-8") -> str:
        """The text of a file. Paths are relative to the granted folder."""
        data = self._read_bytes(path)
        marks = {
            codecs.BOM_UTF8: "utf-8-sig",
            codecs.BOM_UTF32_LE: "utf-32",
            codecs.BOM_UTF32_BE: "utf-32",
            codecs.BOM_UTF16_LE: "utf-16",
            codecs.BOM_UTF16_BE: "utf-16",
        }
        codec = next((codec for mark, codec in marks.items() if data.startswith(mark)), encoding)
        try:
            return data.decode(codec)
        except UnicodeDecodeError as error:
            problem = f"{path!r} is not {codec} at byte {error.start}"
            raise ValueError(f"{problem}: give its encoding, or use read_bytes()") from None

    def _read_bytes(self, path: str) -> bytes:
        """The bytes of a file."""
        with self._find(path) as place, open(_open_file(*place, os.O_RDONLY), "rb") as file:
            size = os.fstat(file.fileno()).st_size
            self._check_size(size)
            return file.read(size)

    def _list(self, path: str = ".") -> list[Entry]:
        """What is directly in a folder, sorted by name."""
        with self._find(path) as place, contextlib.ExitStack() as stack:
            folder = _open_folder(*place)
            stack.callback(os.close, folder)
            found = itertools.islice(stack.enter_context(os.scandir(folder)), _MOST_ENTRIES + 1)
            names = sorted(entry.name for entry in found)
            if len(names) > _MOST_ENTRIES:
                raise _error(errno.EFBIG, f"The folder has more than {_MOST_ENTRIES} entries")
            entries: list[Entry] = []
            for name in names:
                if (status := _status(folder, name)) is not None:
                    kind: Any = _KINDS.get(stat.S_IFMT(status.st_mode), "other")
                    size = status.st_size if kind == "file" else 0
                    entries.append({"name": name, "kind": kind, "size": size})
            return entries

    def _write(self, path: str, data: str | bytes, *, append: bool = False) -> None:
        """Writes a file, text as UTF-8, and makes the folders above it."""
        content = data.encode() if isinstance(data, str) else data
        with _blaming(path):
            self._check_size(len(content))
        with self._find(path, make_folders=True) as place:
            if not append:
                _replace(*place, content)
                return
            with open(_open_file(*place, os.O_WRONLY | os.O_CREAT | os.O_APPEND), "ab") as file:
                status = os.fstat(file.fileno())
                if status.st_nlink > 1:
                    raise _error(errno.EACCES, "Cannot append to a file that has other hard links")
                self._check_size(status.st_size + len(content))
                file.write(content)

    def _check_size(self, size: int) -> None:
        if size > self._max_size:
            raise _error(errno.EFBIG, f"{size} bytes is over the limit of {self._max_size}")

    @contextlib.contextmanager
    def _find(self, path: str, make_folders: bool = False) -> Iterator[tuple[int, str]]:
        """The descriptor of a folder inside the root, and a name in it that was not a link."""
        folders: list[int] = []
        try:
            with _blaming(path):
                if len(path) > _LONGEST_PATH:
                    raise _error(errno.ENAMETOOLONG)
                folders.append(_open_folder(None, self._root))
                name = _walk(folders, _steps(path), make_folders)
                yield folders[-1], name
        finally:
            for folder in folders:
                os.close(folder)


@contextlib.contextmanager
def _blaming(path: str) -> Iterator[None]:
    """Errors name the script's own path, and never the host's or a link's."""
    try:
        yield
    except OSError as error:
        raise OSError(error.errno, error.strerror, path[:_LONGEST_PATH]) from None


def _walk(folders: list[int], steps: list[str], make_folders: bool) -> str:
    """Opens all steps but the last onto `folders`, which starts with the root, and gives the last."""
    links = 0
    while steps:
        step = steps.pop()
        if step == "..":
            if len(folders) == 1:
                raise _error(errno.EACCES, _OUTSIDE)
            os.close(folders.pop())
            continue
        status = _status(folders[-1], step)
        if status is not None and stat.S_ISLNK(status.st_mode):
            links += 1
            if links > _MOST_LINKS:
                raise _error(errno.ELOOP)
            steps += _steps(os.readlink(step, dir_fd=folders[-1]))
        elif not steps:
            return step
        elif step != ".":
            makes = status is None and make_folders and ".." not in steps and steps[0] != "."
            if len(folders) + makes * (len(steps) - 1) > _DEEPEST:
                raise _error(errno.ENAMETOOLONG, f"The path is more than {_DEEPEST} folders deep")
            if makes:
                with contextlib.suppress(FileExistsError):
                    os.mkdir(step, dir_fd=folders[-1])
            folders.append(_open_folder(folders[-1], step))
    return "."
