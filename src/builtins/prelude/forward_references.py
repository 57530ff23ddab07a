"""A type that is named by a string, to be looked up later."""

from _prelude.generic import Joinable

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping


class ForwardRef(Joinable):
    __module__ = "annotationlib"
    __slots__ = ("__forward_arg__", "__forward_module__")

    def __init__(self, arg: str, *, module: str | None = None, is_class: bool = False) -> None:
        if not isinstance(arg, str):
            raise TypeError(f"Forward reference must be a string -- got {arg!r}")
        self.__forward_arg__ = arg
        self.__forward_module__ = module

    def evaluate(
        self,
        *,
        globals: Mapping | None = None,
        locals: Mapping | None = None,
        type_params: tuple | None = (),
    ) -> object:
        """Without `globals`, names are those of the running script."""
        names = {parameter.__name__: parameter for parameter in type_params or ()}
        names.update(locals or {})
        return eval(self.__forward_arg__, None if globals is None else dict(globals), names)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, ForwardRef):
            return NotImplemented
        return (
            self.__forward_arg__ == other.__forward_arg__
            and self.__forward_module__ == other.__forward_module__
        )

    def __hash__(self) -> int:
        return hash((self.__forward_arg__, self.__forward_module__))

    def __repr__(self) -> str:
        module = "" if self.__forward_module__ is None else f", module={self.__forward_module__!r}"
        return f"ForwardRef({self.__forward_arg__!r}{module})"
