"""Paths and URLs that name stores."""

import os
import re
from urllib.parse import unquote, urlsplit

from cloche.stores._files import FileStore
from cloche.stores._memory import MemoryStore
from cloche.stores._protocol import SessionStore
from cloche.stores._redis import RedisStore

_FORMS = "a folder's path, file:///PATH, memory:, redis://HOST, rediss://HOST or unix:///SOCKET"


def open_store(location: str | os.PathLike[str] | None = None) -> SessionStore:
    """The store that a path or URL names. None names the user's own folder."""
    if location is None or isinstance(location, os.PathLike):
        return FileStore(location)
    if not isinstance(location, str):
        raise TypeError(f"a store is named by a path or a URL, not {type(location).__name__}")
    found = re.match(r"\s*([A-Za-z][A-Za-z0-9+.-]*):(.*)", location, re.DOTALL)
    if found is None:
        return FileStore(location)
    scheme, rest = found[1].lower(), found[2].rstrip()
    if scheme == "memory" and rest in ("", "//"):
        return MemoryStore()
    if scheme in ("redis", "rediss", "unix") and rest.startswith("//"):
        return RedisStore(f"{scheme}:{rest}")
    if scheme == "file":
        url = urlsplit(f"file:{rest}")
        if url.netloc in ("", "localhost") and not url.query and not url.fragment:
            return FileStore(unquote(url.path))
    # The rest may hold a password.
    raise ValueError(f"cannot open the store '{scheme}:...': give {_FORMS}")
