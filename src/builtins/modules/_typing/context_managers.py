"""The abstract classes behind ContextManager and AsyncContextManager."""

from abc import ABC, abstractmethod

from _prelude.generic import GenericAlias
from _prelude.structure import recognized_by

TYPE_CHECKING = False
if TYPE_CHECKING:
    from types import TracebackType
    from typing import Self


@recognized_by("__enter__", "__exit__")
class AbstractContextManager(ABC):
    __module__ = "contextlib"
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    def __enter__(self) -> Self:
        return self

    @abstractmethod
    def __exit__(
        self,
        exc_type: type[BaseException] | None,
        exc_value: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool | None:
        return None


@recognized_by("__aenter__", "__aexit__")
class AbstractAsyncContextManager(ABC):
    __module__ = "contextlib"
    __slots__ = ()
    __class_getitem__ = classmethod(GenericAlias)

    async def __aenter__(self) -> Self:
        return self

    @abstractmethod
    async def __aexit__(
        self,
        exc_type: type[BaseException] | None,
        exc_value: BaseException | None,
        traceback: TracebackType | None,
    ) -> bool | None:
        return None
