"""Where `cloche.Sessions` keeps sessions: in memory, in files or in Redis."""

from cloche.stores._files import FileStore
from cloche.stores._locations import open_store
from cloche.stores._memory import MemoryStore
from cloche.stores._protocol import BusyError, ConflictError, SessionStore
from cloche.stores._redis import RedisStore

__all__ = [
    "BusyError",
    "ConflictError",
    "FileStore",
    "MemoryStore",
    "RedisStore",
    "SessionStore",
    "open_store",
]
