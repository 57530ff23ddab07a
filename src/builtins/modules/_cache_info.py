"""Apart from functools, so that importing that does not load collections."""

from collections import namedtuple

CacheInfo = namedtuple("CacheInfo", "hits misses maxsize currsize", module="functools")
