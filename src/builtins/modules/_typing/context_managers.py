"""The abstract classes behind ContextManager and AsyncContextManager."""

from abc import ABC, abstractmethod

from _prelude.generic import GenericAlias
from _prelude.structure import recognized_by


@recognized_by("__enter__", "__exit__")
class AbstractContextManager(ABC):
    __module__ = "contextlib"
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    def __enter__(self):
        return self

    @abstractmethod
    def __exit__(self, exc_type, exc_value, traceback):
        return None


@recognized_by("__aenter__", "__aexit__")
class AbstractAsyncContextManager(ABC):
    __module__ = "contextlib"
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    async def __aenter__(self):
        return self

    @abstractmethod
    async def __aexit__(self, exc_type, exc_value, traceback):
        return None
