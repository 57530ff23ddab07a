"""The one part of uuid that needs enum."""

from enum import Enum


class SafeUUID(Enum):
    """Whether a UUID was made so that no other process could make the same."""

    __module__ = "uuid"
    safe = 0
    unsafe = -1
    unknown = None
